package supervisor

import (
	"os"
	"path/filepath"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/launch"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/runner/internal/verdict"
	"github.com/git-deckent/git-deckent/state"
)

// CloseLost ends what a dead supervisor left running, and makes the record say
// so. The caller holds the task's lock.
func CloseLost(store *state.Store, task *state.Task) (*state.Task, error) {
	run := *task.LastRun()
	proc.EndOrphans(step.Marker(run.ID), []proc.ID{proc.ID(run.Worker)}, launch.Grace)

	_ = withdrawAlert(store, task, run.Stuck) // an alert that is left over is no reason to fail
	run.Stuck = ""
	TakeReport(store, &run) // for the run that goes on with this one
	run.EndedAt = time.Now().UTC()
	run.Failure = &state.Failure{Kind: state.FailureLost, Message: "the run was lost: its supervisor died"}
	if store.StopRequested(run.ID) {
		run.Failure = errCancelled
	}
	log, err := store.OpenEvents(run.ID)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	return closeRun(store, log, task, run, stateAfter(run.Failure, task), verdict.Judgement{})
}

// TakeReport puts what the worker of a lost run has reported into the run's record.
func TakeReport(store *state.Store, run *state.Run) {
	written, _ := readReport(ResultFile(store, run.ID))
	if run.Executor != "" {
		_ = os.RemoveAll(filepath.Dir(ResultFile(store, run.ID))) // it may hold the container's secrets
	}
	run.Report = assessmentIn(written)
	if account, isNew := newAccount(*run, "", written); isNew {
		account.Failed = true
		run.Accounts = append(run.Accounts, account)
	}
}

// Force ends a supervisor that does not answer, with all of its run.
func Force(run *state.Run) {
	proc.EndOrphans(step.Marker(run.ID), []proc.ID{proc.ID(run.Supervisor), proc.ID(run.Worker)}, launch.Grace)
}
