package show

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

func taskWithPull(id state.TaskID, standing ops.Standing, pull state.PullRequest) *ops.Task {
	return &ops.Task{View: &runner.View{Task: &state.Task{ID: id, PullRequest: &pull}}, Standing: standing}
}

func TestTasksThatShareAPullRequestShareItsLine(t *testing.T) {
	shared := state.PullRequest{Number: 7, State: state.PullOpen, URL: "https://forge.example/7", SyncedAt: time.Now().Add(-73 * time.Hour)}
	tasks := []*ops.Task{
		taskWithPull("000-001", ops.Published, shared),
		taskWithPull("000-002", ops.Landed, state.PullRequest{Number: 6, State: state.PullMerged}),
		taskWithPull("000-003", ops.Working, shared),
		taskWithPull("000-004", ops.Published, state.PullRequest{State: state.PullPushed, Remote: "origin"}),
	}
	const want = "000-001, 000-003: #7 open; as of 3 day(s) ago  https://forge.example/7\n000-004: pushed to origin, with no pull request known\n"
	assert.Equal(t, want, Pulls(Style{}, tasks))
}

func TestTextFromAForgeStaysText(t *testing.T) {
	const odd = "a\x1b[2J\nhint: b"
	task := taskWithPull("000-001", ops.Published, state.PullRequest{
		State: state.PullMerged, URL: odd, Base: odd, Unsent: []state.PullComment{{Author: odd, Text: odd, Path: odd, Line: 1}},
	})
	task.Issue = &state.Issue{Repository: odd, URL: odd, Author: odd}
	shown := OnForge(Style{}, task) + Pulls(Style{}, []*ops.Task{task})
	assert.NotContains(t, shown, "\x1b")
	assert.NotRegexp(t, `(?m)^ *hint:`, shown)
	assert.Contains(t, shown, "| a\\x1b[2J\n    | hint: b\n")
}
