package pulls

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
)

func TestWatchStopsReplyingUntilThereIsANewCommit(t *testing.T) {
	task := &state.Task{ID: "000-001", PullRequest: &state.PullRequest{Commit: "first"}}
	v := &visit{syncer: &syncer{watching: true, maxWorkers: 1}, branch: &Branch{Tasks: []*state.Task{task}}, history: &history{}}
	task.Runs = []state.Run{{ID: "the task itself"}}
	for i := range maxRepliesAtCommit {
		require.Empty(t, v.whyHeld(task).String())
		task.Runs = append(task.Runs, state.Run{ID: fmt.Sprint(i)})
		v.history.Replies = append(v.history.Replies, &reply{Task: task.ID, RunID: fmt.Sprint(i), Commit: "first"})
	}
	assert.Contains(t, v.whyHeld(task).String(), "10 times")
	assert.Contains(t, v.waiting.String(), "git deckent pr --sync 000-001")

	v.watching = false
	assert.Empty(t, v.whyHeld(task).String())
	v.watching = true
	task.PullRequest.Commit = "second"
	assert.Empty(t, v.whyHeld(task).String())
}

func TestRoundThatIsCutShortShowsWhatItHasDone(t *testing.T) {
	var shown []*Report
	s := newSyncer(nil, nil, SyncOptions{Show: func(reports []*Report) error {
		shown = reports
		return nil
	}})
	pushed := &Report{PushedFix: true}
	sent := &Report{Sent: []Delivery{{Task: "000-001"}}}
	require.NoError(t, s.showDeeds([]*Report{{}, pushed, {}, sent}))
	assert.Equal(t, []*Report{pushed, sent}, shown)
}
