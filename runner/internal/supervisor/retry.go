package supervisor

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/closing"
	"github.com/git-deckent/git-deckent/runner/internal/verdict"
	"github.com/git-deckent/git-deckent/runner/prompt"
	"github.com/git-deckent/git-deckent/state"
)

// retried is what a supervisor remembers of the runs that it has stopped and tried again.
type retried struct {
	count int
	usage state.Usage
	// first is the job that the user started.
	first *state.Job
}

// shouldRetry reports a stuck worker that no sprint is going to try again.
func (s *supervisor) shouldRetry(ctx context.Context, failure *state.Failure) bool {
	return failure != nil && failure.Kind == state.FailureStuck && !s.inSprint() &&
		s.retried.count < s.job.Settings.MaxFixRetries && ctx.Err() == nil && !s.isOverBudget()
}

// retry ends the run, and returns the supervisor of the next attempt. The task stays
// RUNNING in between, so that whoever follows it or waits for it sees the last attempt.
func (s *supervisor) retry(judgement verdict.Judgement) (*supervisor, error) {
	run := s.changeRun(func(run *state.Run) { run.Verdict = judgement.Verdict })
	job := s.nextJob(run, judgement)
	if err := s.store.WriteJob(job); err != nil {
		return nil, errors.Join(err, s.finish(judgement))
	}
	s.emit(state.EventError, state.EventParams{Name: string(run.Failure.Kind), Text: run.Failure.Message})
	s.emit(state.EventFinished, state.EventParams{Status: string(state.Failed), Verdict: run.Verdict})
	_, err := s.store.EditTask(s.task.ID, func(t *state.Task) {
		t.State = state.Running
		*t.LastRun() = run
		dropRequests(s.store, t, state.RequestFailed)
	})
	if err != nil {
		return nil, err
	}
	earlier := retried{count: s.retried.count + 1, usage: s.retried.usage.Plus(run.Usage), first: s.retried.first}
	return &supervisor{repo: s.repo, store: s.store, job: job, retried: earlier}, nil
}

// nextJob is the order for a fix run, which is told why this run was stopped.
func (s *supervisor) nextJob(run state.Run, judgement verdict.Judgement) *state.Job {
	stopped := *s.task
	stopped.Runs = append(slices.Clone(s.task.Runs[:len(s.task.Runs)-1]), run)
	judgement.Record(&stopped)

	job := *s.retried.first
	job.RunID = state.NewRunID(s.task.ID)
	job.Attempt = run.Attempt + 1
	job.From = state.Running
	job.Reply = ""
	job.Feedback = nil
	job.RunsBefore = len(s.task.Runs)
	if run.Session == "" || run.Usage == (state.Usage{}) {
		// Nothing shows that there is a conversation to continue, so the worker is asked again from the start.
		job.Prompt = strings.TrimSuffix(job.Prompt, s.closingOf(&stopped, s.retried.first)) + "\n\n" + prompt.Fix(&stopped)
	} else {
		job.Session = run.Session
		job.Prompt = prompt.Fix(&stopped)
		job.Told = false
	}
	job.Prompt += s.closingOf(&stopped, &job)
	return &job
}

// closingOf is the end of a job's prompt, which names the result file of that job's run.
func (s *supervisor) closingOf(task *state.Task, job *state.Job) string {
	return closing.Text(task, job, WorkersResultFile(s.store, task, job.RunID))
}
