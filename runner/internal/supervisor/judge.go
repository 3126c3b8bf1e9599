package supervisor

import (
	"context"
	"errors"
	"time"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/journal"
	"github.com/git-deckent/git-deckent/runner/internal/verdict"
	"github.com/git-deckent/git-deckent/state"
)

// judge snapshots what the worker left, and has it judged unless the run was
// cancelled or never got as far as the worker.
func (s *supervisor) judge(ctx context.Context, failure *state.Failure) verdict.Judgement {
	s.relay()
	written := s.readReport()
	s.keepAccount("", written, failure != nil)
	if failure != nil {
		failure = new(journal.RedactFailure(*failure))
	}
	if failure != nil && failure.Kind == state.FailureStuck {
		s.alert(state.AlertCritical, failure.Message)
	}
	s.changeRun(func(run *state.Run) {
		run.Failure = failure
		run.Report = assessmentIn(written)
		run.EndedAt = time.Now().UTC()
	})
	if failure != nil && failure.Kind == state.FailureSetup {
		return verdict.Judgement{}
	}

	s.setActivity(state.AgentTesting, "checking the result")
	reviewer := &review.Reviewer{Repo: s.repo, Store: s.store}
	look, err := reviewer.Look(context.WithoutCancel(ctx), s.task)
	var judgement verdict.Judgement
	if err == nil {
		run := s.changeRun(func(run *state.Run) {
			run.Tree = look.Tree
			s.inheritReport(run)
		})
		if ctx.Err() != nil || s.pauses(failure) || s.waitsForBudget(failure) || isAboutContainer(failure) {
			_, err = reviewer.Save(context.WithoutCancel(ctx), look)
		} else {
			judge := verdict.NewJudge(s.repo, s.store, s.job.Settings, s.shell, ReviewersOf(s.job.Settings, s.shell))
			judgement, err = judge.Task(ctx, look, &run)
		}
	}
	var fromChecks *state.Failure
	switch {
	case ctx.Err() != nil && judgement.Verdict == "":
		s.changeRun(func(run *state.Run) { run.Failure = errCancelled })
	case errors.As(err, &fromChecks) && isAboutContainer(fromChecks):
		s.changeRun(func(run *state.Run) { run.Failure = new(journal.RedactFailure(*fromChecks)) })
		return verdict.Judgement{}
	case err != nil:
		s.changeRun(func(run *state.Run) {
			run.Failure = &state.Failure{Kind: state.FailureLost, Message: "the work could not be judged: " + err.Error()}
		})
		return verdict.Judgement{}
	}
	return judgement
}
