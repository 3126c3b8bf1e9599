package auditor_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/brain/auditor"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func TestMain(m *testing.M) { testrepo.Main(m) }

type fixture struct {
	*auditor.Auditor
	t      *testing.T
	git    testrepo.Repo
	now    time.Time
	sprint state.Sprint
}

func setUp(t *testing.T) *fixture {
	f := &fixture{t: t, git: testrepo.New(t, "src/a", "a\n"), now: time.Now(), sprint: state.Sprint{ID: "sprint-001"}}
	repo, err := gitops.Open(t.Context(), f.git.Dir)
	require.NoError(t, err)
	store, err := state.OpenStore(repo.CommonDir)
	require.NoError(t, err)
	f.Auditor = &auditor.Auditor{Store: store, Reviewer: &review.Reviewer{Repo: repo, Store: store}, Now: func() time.Time { return f.now }}
	return f
}

// add stores a task that has just sent a heartbeat.
func (f *fixture) add(task state.Task) state.TaskID {
	task.ID = state.NewTaskID(1, len(f.sprint.TaskIDs)+1)
	f.sprint.TaskIDs = append(f.sprint.TaskIDs, task.ID)
	require.NoError(f.t, f.Store.CreateTask(&task))
	require.NoError(f.t, f.Store.CreateSprint(&f.sprint))
	require.NoError(f.t, f.Store.WriteHeartbeat(state.Heartbeat{TaskID: task.ID, Timestamp: f.now}))
	return task.ID
}

// after scans once the time has passed.
func (f *fixture) after(passed time.Duration) (details []string) {
	f.now = f.now.Add(passed)
	for _, violation := range f.Scan(f.t.Context(), &f.sprint).Violations {
		details = append(details, violation.Detail)
	}
	return details
}

func TestStaleHeartbeat(t *testing.T) {
	f := setUp(t)
	for _, s := range []state.State{state.Running, state.AwaitingInput, state.Review} {
		f.add(state.Task{State: s})
	}
	require.Empty(t, f.after(120*time.Second))
	require.Equal(t, []string{"task 001-001 has sent no heartbeat for over 120 s"}, f.after(time.Millisecond))
}

func TestSleepGivesWorkersTheirTimeAgain(t *testing.T) {
	f := setUp(t)
	f.add(state.Task{State: state.Running})
	for _, passed := range []time.Duration{0, 8 * time.Hour, time.Minute, time.Minute} {
		require.Empty(t, f.after(passed))
	}
	require.Len(t, f.after(time.Second), 1)
}

func TestStaleLock(t *testing.T) {
	f := setUp(t)
	locks, err := f.Store.LockFiles(f.add(state.Task{State: state.Open}), "src/a")
	require.NoError(t, err)
	f.now = locks[0].AcquiredAt
	require.Empty(t, f.after(300*time.Second))
	require.Equal(t, []string{"task 001-001 has held the lock on src/a for over 300 s"}, f.after(time.Millisecond))
}

func TestMemoryBudget(t *testing.T) {
	f := setUp(t)
	lines := 600
	f.BrainLines = func() int { return lines }
	f.BrainBudget = 600
	require.Empty(t, f.after(0))
	lines++
	require.Equal(t, []string{".brain/ is over its budget of 600 lines"}, f.after(0))
}

func TestScopeIsEachTasksOwn(t *testing.T) {
	f := setUp(t)
	base := f.git.Git("rev-parse", "HEAD")
	for _, folder := range []string{"src", "docs"} {
		dir := filepath.Join(t.TempDir(), folder)
		f.git.Git("worktree", "add", "-b", folder, dir)
		f.git.At(dir).Write("src/a", "changed\n")
		f.add(state.Task{
			State: state.Running, Path: dir, Branch: folder, Target: "main", Baseline: base, Lineage: state.Lineage{Anchor: base, Base: base},
			Brief: state.Brief{Scope: state.Scope{Directories: []string{folder}}},
		})
	}
	f.add(state.Task{State: state.Review, Evidence: &state.Evidence{OutOfScope: []string{"judged"}}})
	f.git.Write("users-own", "edit\n")
	require.Equal(t, []string{
		"task 001-002 changed src/a, which is outside its scope", "task 001-003 changed judged, which is outside its scope",
	}, f.after(0))
}

func TestDamagedRecordsAreSkipped(t *testing.T) {
	f := setUp(t)
	for range 3 {
		f.add(state.Task{State: state.Running, Path: "/gone", Brief: state.Brief{Scope: state.Scope{Directories: []string{"src"}}}})
	}
	f.git.At(f.Store.Path()).Write("tasks/task-001-001.json", "{", "tasks/task-001-002.hb", "{", "locks/a.lock", "{")
	require.Equal(t, []string{"task 001-003 has sent no heartbeat for over 120 s"}, f.after(time.Hour))
}

func TestAuditCountsOnceAndIsBounded(t *testing.T) {
	f := setUp(t)
	evidence := &state.Evidence{}
	for i := range 300 {
		evidence.OutOfScope = append(evidence.OutOfScope, fmt.Sprint("file", i))
	}
	f.add(state.Task{State: state.Review, Evidence: evidence})
	f.add(state.Task{State: state.Review, Evidence: evidence})
	f.add(state.Task{State: state.Running})
	for range 8 {
		f.now = f.now.Add(auditor.ScanInterval)
		require.NoError(t, f.Audit(t.Context(), f.sprint.ID))
	}
	sprint, err := f.Store.Sprint(f.sprint.ID)
	require.NoError(t, err)
	require.Len(t, sprint.Violations, 201)
	require.Equal(t, state.StaleHeartbeat, sprint.Violations[200].Type)
	require.Len(t, sprint.Alerts, 3)
	require.True(t, sprint.AuditorLastScan.Equal(f.now))
}

func TestLoopAuditsUntilCancelled(t *testing.T) {
	f := setUp(t)
	scans := 0
	f.add(state.Task{State: state.Todo})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	f.BrainBudget = 1
	f.BrainLines = func() int {
		scans++
		if scans == 3 {
			cancel()
		}
		return 0
	}
	f.Loop(ctx, f.sprint.ID, time.Millisecond)
	require.Equal(t, 3, scans)
}

func TestDetectDeadlocks(t *testing.T) {
	for want, needs := range map[string][][]int{
		"":                          {{}, {1}, {1, 2, 2, 9}},
		"001-001":                   {{1}},
		"001-002, 001-003":          {{}, {1, 3}, {2}, {3}},
		"001-001, 001-002, 001-004": {{2}, {1}, {2}, {3, 4}},
	} {
		var tasks []*state.Task
		for i, others := range needs {
			tasks = append(tasks, &state.Task{ID: state.NewTaskID(1, i+1)})
			for _, other := range others {
				tasks[i].Dependencies = append(tasks[i].Dependencies, state.NewTaskID(1, other))
			}
		}
		if found := auditor.DetectDeadlocks(tasks); want == "" {
			require.Empty(t, found)
		} else {
			require.Len(t, found, 1)
			require.Equal(t, "these tasks wait for each other: "+want, found[0].Detail)
		}
	}
}

func TestLink(t *testing.T) {
	f := setUp(t)
	at := func(name string) string { return filepath.Join(f.git.Dir, name) }
	require.NoError(t, os.Symlink("/moved/.git/deckent/tasks", at(".tasks")))
	require.NoError(t, os.Symlink("/theirs/locks", at(".locks")))
	f.git.Write(".dashboard", "mine")
	require.NoError(t, auditor.Link(f.Reviewer.Repo, f.Store, f.git.Dir))
	require.Equal(t, "?? .dashboard\n?? .locks", f.git.Git("status", "--porcelain"))
	require.Equal(t, "mine", f.git.Read(".dashboard"))

	f.git.Git("clean", "-f")
	require.NoError(t, auditor.Link(f.Reviewer.Repo, f.Store, f.git.Dir))
	require.Empty(t, f.git.Git("status", "--porcelain"))
	for name, want := range map[string]string{".tasks": "tasks", ".locks": "locks", ".dashboard": state.DashboardFile} {
		target, err := os.Readlink(at(name))
		require.NoError(t, err)
		require.Equal(t, f.Store.Path(want), target)
	}
}

func TestConflictAlertLastsAsLongAsTheConflict(t *testing.T) {
	f := setUp(t)
	base := f.git.Git("rev-parse", "HEAD")
	var checkout testrepo.Repo
	for _, name := range []string{"first", "second"} {
		checkout = f.git.At(filepath.Join(t.TempDir(), name))
		f.git.Git("worktree", "add", "-b", name, checkout.Dir)
		checkout.Write("src/a", name+"\n")
		f.add(state.Task{
			State: state.Running, Path: checkout.Dir, Branch: name, Target: "main", Baseline: base, Lineage: state.Lineage{Anchor: base, Base: base},
		})
	}
	audit := func() (messages []string) {
		require.NoError(t, f.Audit(t.Context(), f.sprint.ID))
		sprint, err := f.Store.Sprint(f.sprint.ID)
		require.NoError(t, err)
		for _, alert := range sprint.Alerts {
			messages = append(messages, alert.Message)
		}
		return messages
	}
	for range 2 {
		require.Equal(t, []string{"task 001-001 conflicts with 001-002 in src/a"}, audit())
	}
	checkout.Write("src/a", "a\n")
	require.Empty(t, audit())
}
