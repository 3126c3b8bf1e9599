package brain

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// The expected moves are those that docs/sprints.md gives under "Running" and "Pausing and resuming".
func TestNextMove(t *testing.T) {
	processStart := time.Now()
	judged := func(attempt int, tree string) state.Run {
		return state.Run{Attempt: attempt, Tree: tree, EndedAt: processStart.Add(time.Minute)}
	}
	failed := func(attempt int, kind state.FailureKind) state.Run {
		run := judged(attempt, "")
		run.Failure = &state.Failure{Kind: kind}
		return run
	}
	task := func(now state.State, verdict state.Verdict, runs ...state.Run) state.Task {
		return state.Task{State: now, Verdict: verdict, Runs: runs}
	}
	noGo := func(runs ...state.Run) state.Task { return task(state.Review, state.VerdictNoGo, runs...) }
	lost := failed(1, state.FailureLost)
	signedOut := failed(1, state.FailureAuth)
	signedOutEarlier := signedOut
	signedOutEarlier.EndedAt = processStart.Add(-time.Minute)

	for _, test := range []struct {
		name    string
		task    state.Task
		retries int
		want    move
	}{
		{"has not run", task(state.Todo, ""), 2, spawn},
		{"is claimed by another worker", state.Task{State: state.Todo, AssignedWorker: "me"}, 2, leave},
		{"was given up", state.Task{State: state.Todo, Final: true}, 2, leave},
		{"is running", task(state.Running, "", state.Run{Attempt: 1}), 2, watch},
		{"waits for the user", task(state.AwaitingInput, "", state.Run{Attempt: 1}), 2, watch},
		{"passed", task(state.Review, state.VerdictDone, judged(1, "a")), 2, leave},
		{"passed with debt", task(state.Review, state.VerdictTechDebt, judged(1, "a")), 2, leave},
		{"was marked done", task(state.Done, state.VerdictNoGo, judged(1, "a")), 2, leave},
		{"was stopped", task(state.Cancelled, state.VerdictNoGo, judged(1, "a")), 2, leave},

		{"is NO_GO", noGo(judged(1, "a")), 2, fix},
		{"its worker failed", task(state.Failed, "", failed(1, state.FailureWorker)), 2, fix},
		{"may have no fix", noGo(judged(1, "a")), 0, leave},
		{"has had one fix of two", noGo(judged(1, "a"), judged(2, "b")), 2, fix},
		{"has had both fixes", noGo(judged(1, "a"), judged(2, "b"), judged(3, "c")), 2, leave},
		{"its fix changed nothing", noGo(judged(1, "a"), judged(2, "a")), 2, leave},
		{"its fix went back to an older tree", noGo(judged(1, "a"), judged(2, "b"), judged(3, "a")), 3, fix},

		{"was stuck twice, and changed nothing", task(state.Failed, "", failed(1, state.FailureStuck), failed(2, state.FailureStuck)), 2, fix},
		{"was stuck in its last fix", task(state.Failed, "", failed(1, state.FailureStuck), failed(2, state.FailureStuck)), 1, leave},
		{"ran out of tokens", task(state.Paused, "", failed(1, state.FailureBudget)), 0, resume},

		{"ran out of quota", task(state.Paused, "", failed(1, state.FailureQuota)), 2, resume},
		{"lost the network in its last fix", task(state.Paused, "", judged(1, "a"), failed(2, state.FailureNetwork)), 1, resume},
		{"spent no attempt on waiting", noGo(failed(1, state.FailureQuota), failed(1, state.FailureNetwork), judged(1, "a")), 1, fix},
		{"is not signed in", task(state.Failed, "", signedOut), 2, leave},
		{"is resumed after signing in", task(state.Failed, "", signedOutEarlier), 2, resume},

		{"had no container", task(state.Paused, "", failed(1, state.FailureExecutor)), 0, resume},
		{"had no container for a reply", task(state.Failed, "", judged(1, "a"), failed(1, state.FailureExecutor)), 0, resume},
		{"was marked done after it had no container", task(state.Done, "", failed(1, state.FailureExecutor)), 2, leave},
		{"spent no attempt on containers", noGo(failed(1, state.FailureExecutor), lost, judged(1, "a")), 1, fix},

		{"lost its supervisor", task(state.WorktreeFailed, "", lost), 2, resume},
		{"lost its supervisor twice", task(state.WorktreeFailed, "", lost, lost), 2, resume},
		{"lost its supervisor three times", task(state.WorktreeFailed, "", lost, lost, lost), 2, leave},
	} {
		t.Run(test.name, func(t *testing.T) {
			test.task.Normalize()
			assert.Equal(t, test.want, nextMove(&test.task, &config.Config{MaxFixRetries: test.retries}, processStart))
		})
	}
}

func TestADecisionIsLoggedWhenItChanges(t *testing.T) {
	var log strings.Builder
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})))

	s := newScheduler(nil, &state.Sprint{ID: "sprint-001"})
	task := &state.Task{ID: "001-001", State: state.Todo}
	for _, decided := range []decision{waitForSlot, waitForSlot, startNow} {
		s.log(task, spawn, decided)
	}
	assert.Equal(t, 1, strings.Count(log.String(), `task=001-001 state=TODO move=spawn decision="wait for a free slot"`))
	assert.Equal(t, 1, strings.Count(log.String(), "decision=start"))
}
