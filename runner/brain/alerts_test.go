package brain

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// scene is a complete sprint with a task that has failed, and one that has passed.
type scene struct {
	store        *state.Store
	sprint       *state.Sprint
	failed, good *state.Task
}

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func newScene(t *testing.T) *scene {
	store, err := state.OpenStore(t.TempDir())
	require.NoError(t, err)
	work := state.Work{Snapshot: "snapshot", Tree: "tree"}
	return &scene{
		store: store,
		sprint: &state.Sprint{
			ID: "sprint-001", Status: state.SprintComplete, TaskIDs: []state.TaskID{"001-001", "001-002"}, Settings: &config.Config{},
			Home: t.TempDir(), AuditorLastScan: noon, CompletedAt: noon,
		},
		failed: &state.Task{
			ID: "001-001", State: state.Failed, Verdict: state.VerdictNoGo, Path: "/1",
			Runs: []state.Run{{Attempt: 1, Failure: &state.Failure{Kind: state.FailureStuck, Message: "stopped"}}},
		},
		good: &state.Task{
			ID: "001-002", State: state.Review, Verdict: state.VerdictDone, Path: "/2", Lineage: state.Lineage{Saved: work},
			Evidence: &state.Evidence{Work: work, OutOfScope: []string{"stray"}}, Runs: []state.Run{{Attempt: 1}},
		},
	}
}

func (s *scene) current(t *testing.T) *state.Sprint {
	tasks := []*state.Task{s.failed, s.good}
	for _, task := range tasks {
		task.Normalize()
		_ = s.store.DeleteTask(task.ID)
		require.NoError(t, s.store.CreateTask(task))
	}
	return New(&runner.Runner{Store: s.store}).Current(s.sprint, tasks)
}

func TestEachAlertEndsWithItsCause(t *testing.T) {
	const warning, critical = state.AlertWarning, state.AlertCritical
	later := noon.Add(time.Minute)
	write := func(path, text string) {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	}
	nothing := func(*scene) {}
	running := func(s *scene) {
		s.sprint.Status = state.SprintActive
		s.good.State = state.Running
		s.good.Runs[0].Stuck = "silent"
	}
	for _, c := range []struct {
		source     string
		level      state.AlertLevel
		message    string
		cause, end func(*scene)
	}{
		{"conflicts", warning, "task 001-001 conflicts with 001-002 in a", nothing, func(s *scene) { s.good.State = state.Cleaned }},
		{"conflicts", warning, "task 001-002 conflicts with main in a", nothing, func(s *scene) { s.good.Evidence.JudgedAt = later }},
		{"supervisor", warning, "task 001-002: silent", running, func(s *scene) { s.good.Runs[0].Stuck = "" }},
		{"supervisor", warning, "task 001-002: token_budget does not limit it", running, func(s *scene) { s.sprint.Status = state.SprintComplete }},
		{"supervisor", critical, "task 001-001: stopped", nothing, func(s *scene) { s.failed.Runs = append(s.failed.Runs, state.Run{Attempt: 2}) }},
		{"supervisor", critical, "task 001-001: stopped", nothing, func(s *scene) { s.failed.State = state.Done }},
		{"auditor", warning, "task 001-002 changed files outside its scope", nothing, func(s *scene) { s.good.Evidence.OutOfScope = nil }},
		{"auditor", critical, "task 001-002 has sent no heartbeat for over 120 s", func(s *scene) {
			running(s)
			require.NoError(t, s.store.WriteHeartbeat(state.Heartbeat{TaskID: s.good.ID, Timestamp: time.Now().Add(-time.Hour)}))
		}, func(s *scene) { s.good.State = state.Review }},
		{"auditor", critical, "these tasks wait for each other: 001-002", func(s *scene) {
			running(s)
			s.good.Dependencies = []state.TaskID{s.good.ID}
		}, func(s *scene) { s.sprint.Status = state.SprintComplete }},
		{"auditor", warning, ".brain/ is over its budget of 600 lines", func(s *scene) {
			write(filepath.Join(s.sprint.Home, ".brain", "MEMORY.md"), strings.Repeat("line\n", 601))
		}, func(s *scene) { write(filepath.Join(s.sprint.Home, ".brain", "MEMORY.md"), "") }},
		{"auditor", warning, "task 001-002 has held the lock on a for over 300 s", func(s *scene) {
			write(s.store.Path("locks", "a.lock"), `{"filePath": "a", "taskId": "001-002", "acquiredAt": "2020-01-01T00:00:00Z"}`)
		}, func(s *scene) { require.NoError(t, os.Remove(s.store.Path("locks", "a.lock"))) }},
		{"brain", warning, "task 001-001 could not be started: the disk is full", nothing, func(s *scene) { s.failed.Runs[0].StartedAt = later }},
		{"brain", state.AlertInfo, "task 001-001 has been edited since its verdict", nothing, func(s *scene) { s.failed.Evidence = &state.Evidence{JudgedAt: later} }},
		{"brain", critical, "the budget of $1.00 is spent", func(s *scene) { s.sprint.Settings.MaxFixRetries = 1 }, func(s *scene) { s.failed.State = state.Cleaned }},
		{"brain", warning, "decay failed", nothing, func(s *scene) {
			s.failed.State = state.Cleaned
			s.good.State = state.Done
		}},
	} {
		t.Run(c.message, func(t *testing.T) {
			s := newScene(t)
			s.sprint.Alerts = []state.Alert{{Level: c.level, Source: c.source, Message: c.message, Timestamp: noon}}
			require.NoError(t, s.store.CreateTask(s.good))
			c.cause(s)
			assert.Len(t, s.current(t).Alerts, 1)
			c.end(s)
			assert.Empty(t, s.current(t).Alerts)
		})
	}
}

func TestOnlyLastingClashesAreToldOf(t *testing.T) {
	s := newScene(t)
	s.failed = new(*s.good)
	s.failed.ID = "001-001"
	s.sprint.Combined = &state.Combined{Tasks: s.sprint.TaskIDs, Problem: "both conflict", LeftOut: []state.Clash{
		{Task: "001-001", Why: "the first conflicts"}, {Task: "001-002", Why: "the second conflicts"},
	}}
	assert.Equal(t, "both conflict", s.current(t).Alerts[0].Message)
	s.failed.State = state.Cleaned
	assert.Equal(t, "the passing tasks cannot be combined: the second conflicts", s.current(t).Alerts[0].Message)
	s.good.State = state.Done
	s.good.Lineage.Landed = []state.LandedWork{{}}
	assert.Nil(t, s.current(t).Combined)
}

func TestAClashLastsWhileItsTasksAreOnlyPublished(t *testing.T) {
	s := newScene(t)
	s.good.State = state.Done
	s.good.Lineage.Landed = []state.LandedWork{{}}
	s.good.Published = &state.Published{Branch: "topic"}
	s.sprint.Combined = &state.Combined{Tasks: []state.TaskID{s.good.ID}, Problem: "they fail together"}
	for pull, lasts := range map[state.PullState]bool{state.PullOpen: true, state.PullMerged: false, state.PullClosed: false} {
		s.good.PullRequest = &state.PullRequest{State: pull}
		assert.Equal(t, lasts, s.current(t).Combined != nil, pull)
	}
}

func TestOldRecordOfACombinedCheck(t *testing.T) {
	s := newScene(t)
	s.sprint.Combined = &state.Combined{Tasks: []state.TaskID{s.good.ID}, Problem: "they fail together"}
	s.sprint.Alerts = []state.Alert{{Level: state.AlertCritical, Source: "brain", Message: "they fail together"}}
	assert.Len(t, s.current(t).Alerts, 1)
	s.good.Evidence.JudgedAt = noon.Add(time.Minute)
	assert.Empty(t, s.current(t).Alerts)
}

func TestFloodOfConflictsHidesNoOtherAlert(t *testing.T) {
	var sprint state.Sprint
	sprint.AddAlert(state.Alert{Source: "brain", Message: "the budget is spent"})
	for i := range 190 {
		sprint.AddAlert(state.Alert{Source: "conflicts", Message: fmt.Sprint(i)})
	}
	require.Len(t, sprint.Alerts, 50)
	assert.Equal(t, "the budget is spent", sprint.Alerts[0].Message)
	assert.Equal(t, "189", sprint.Alerts[49].Message)
}
