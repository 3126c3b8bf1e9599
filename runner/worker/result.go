package worker

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/journal"
	"github.com/git-deckent/git-deckent/runner/internal/message"
	"github.com/git-deckent/git-deckent/runner/internal/supervisor"
	"github.com/git-deckent/git-deckent/state"
)

// Result records the worker's own word on its work, and returns it as it was
// written. In a run it can lower the verdict, never raise it. Outside one it
// gives no verdict: it releases the task's locks, and moves a claimed task on
// to REVIEW, or to FAILED for NO_GO.
func (w *Worker) Result(ctx context.Context, report state.Report) (state.Report, error) {
	report, err := checkReport(report)
	if err != nil {
		return report, err
	}
	task, err := w.read()
	if err != nil {
		return report, err
	}
	if liveRun(task) == "" {
		return report, w.finish(ctx, report)
	}
	folder, err := w.runFolder(task)
	if err != nil {
		return report, err
	}
	defer folder.Close()
	return report, supervisor.Post(folder, filepath.Base(supervisor.ResultFile(w.Store, liveRun(task))), report)
}

// checkReport returns a report as it is to be written.
func checkReport(report state.Report) (state.Report, error) {
	typed := report.SelfAssessment
	report = state.Report{SelfAssessment: state.Verdict(asConstant(string(typed))), Notes: message.Redacted(report.Notes), CommitMessage: message.Redacted(report.CommitMessage)}
	if report.SelfAssessment != state.VerdictNoGo && !report.SelfAssessment.Passed() {
		return report, state.Refuse("%q is not an assessment", typed).WithHint("give DONE, GO_WITH_TECH_DEBT or NO_GO")
	}
	return report, nil
}

func (w *Worker) finish(ctx context.Context, report state.Report) error {
	lock, err := w.Store.LockTask(w.Task)
	if err != nil {
		return err
	}
	defer lock.Release()
	if _, err := w.UnlockAll(ctx); err != nil {
		return err
	}
	_, err = w.Store.UpdateTask(w.Task, func(t *state.Task) error {
		result, err := w.Store.Result(t.ID) // what was measured stays
		if err != nil {
			result = &state.TaskResult{TaskID: t.ID}
		}
		result.WorkerID = t.WorkerID()
		result.CompletedAt = time.Now().UTC()
		result.SelfAssessment = report.SelfAssessment
		result.Notes = report.Notes
		if run := t.LastRun(); run != nil {
			account := state.Account{After: state.AfterReply, Notes: journal.Statement(report.Notes), CommitMessage: journal.Statement(report.CommitMessage)}
			run.Accounts = append(run.Accounts, account)
			result.Notes = state.AccountsOf(t.Runs).Notes()
		}
		t.Activity = ""
		if t.State == state.Todo && report.SelfAssessment.Passed() {
			t.State = state.Review
		} else if t.State == state.Todo {
			t.State = state.Failed
			t.Problem = "the worker itself says NO_GO"
		}
		return errors.Join(w.Store.WriteResult(*result), w.Store.RemoveHeartbeat(t.ID))
	})
	return err
}
