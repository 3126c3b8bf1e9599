package supervisor

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/replies"
	"github.com/git-deckent/git-deckent/runner/internal/verdict"
	"github.com/git-deckent/git-deckent/state"
)

func (s *supervisor) finish(judgement verdict.Judgement) error {
	if s.writes.happened() {
		s.warn("some records of this run could not be written; see " + LogFile(s.store, s.job.RunID))
	}
	run := s.changeRun(func(run *state.Run) {
		run.Verdict = judgement.Verdict
		run.EndedAt = time.Now().UTC()
	})
	next := stateAfter(run.Failure, s.task)
	if s.pauses(run.Failure) {
		next = state.Paused
	}
	_, err := closeRun(s.store, s.log, s.task, run, next, judgement)
	return err
}

// pauses reports a failure that the task's sprint is going to wait out.
func (s *supervisor) pauses(failure *state.Failure) bool {
	return s.job.Patient && failure != nil &&
		slices.Contains([]state.FailureKind{state.FailureQuota, state.FailureNetwork, state.FailureSwitched, state.FailureExecutor}, failure.Kind)
}

// closeRun writes the end of a run. The record comes last, so that whoever
// sees the run ended also finds its log complete.
func closeRun(store *state.Store, log *state.EventLog, task *state.Task, run state.Run, next state.State, judgement verdict.Judgement) (*state.Task, error) {
	var writes failedWrites
	writes.check("keep the reply", requeueReply(store, task, run))
	waiting, err := replies.Close(store, task.ID, false)
	writes.check("look for replies", err)
	if waiting > 0 {
		warning := fmt.Sprintf("the run ended before its agent got your reply, which goes with the next run: type 'git deckent reply %s continue'", task.ID)
		run.Warnings = append(run.Warnings, warning)
		writes.check("add a warning", log.Append(state.EventWarning, state.EventParams{Text: warning}))
	}
	problem := ""
	if failure := run.Failure; failure != nil {
		problem = failure.Message
		if failure.Kind != state.FailureCancelled {
			err := log.Append(state.EventError, state.EventParams{Name: string(failure.Kind), Text: failure.Message})
			writes.check("add the run's error", err)
		}
	}
	err = log.Append(state.EventFinished, state.EventParams{Status: string(next), Verdict: judgement.Verdict})
	writes.check("add the run's end", err)
	heartbeatErr := store.RemoveHeartbeat(task.ID)
	_, err = releaseLocks(store, task.ID) // any that is left can be taken over
	writes.check("release the file locks", err)
	task, err = store.EditTask(task.ID, func(t *state.Task) {
		t.State = next
		t.Problem = problem
		t.Activity = ""
		*t.LastRun() = run
		judgement.Record(t)
		if run.Failure != nil && run.Failure.Kind != state.FailureCancelled {
			dropRequests(store, t, state.RequestFailed)
		} else {
			dropRequests(store, t, state.RequestWithdrawn)
		}
	})
	return task, errors.Join(err, heartbeatErr)
}

func stateAfter(failure *state.Failure, task *state.Task) state.State {
	switch {
	case failure == nil:
		return state.Review
	case failure.Kind == state.FailureCancelled:
		return state.Cancelled
	case (failure.Kind == state.FailureSetup || failure.Kind == state.FailureLost) && task.Branch != "":
		return state.WorktreeFailed
	}
	return state.Failed
}
