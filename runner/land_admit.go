package runner

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/obstacle"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/land"
	"github.com/git-deckent/git-deckent/runner/internal/verdict"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// admitAll looks at each task that is fit to land, and notes the problem of each that is not.
// A task that was named alone is simply refused.
func (a *landAttempt) admitAll(ctx context.Context) error {
	var named []state.TaskID
	for _, task := range a.tasks {
		look, err := a.admit(ctx, task, named)
		slog.Debug("landing admission", "task", task.ID, "admitted", err == nil, "reason", err)
		named = append(named, task.ID)
		if refusal := new(state.Refusal); errors.As(err, &refusal) && len(a.tasks) > 1 {
			a.problems = append(a.problems, land.Problem{Task: task.ID, Why: refusal})
			continue
		} else if err != nil {
			return err
		}
		a.looks = append(a.looks, look)
	}
	return nil
}

// admit looks at a task that is fit to land after those named before it.
func (a *landAttempt) admit(ctx context.Context, task *state.Task, before []state.TaskID) (*review.Look, error) {
	look, err := land.LookIfMovable(ctx, a.Reviewer, task)
	if err != nil {
		return nil, err
	}
	if !task.State.Finished() {
		return nil, state.Refuse("task %s has not finished", task.ID).WithHint("stop it with 'git deckent kill %s'", task.ID)
	}
	if err := land.CheckResolved(ctx, a.Reviewer, look); err != nil {
		return nil, err
	}
	if a.planner.Force {
		a.acceptKnownFailures(task)
	} else if err := a.checkVerdict(ctx, look); err != nil {
		return nil, err
	}
	for _, unsaved := range look.Snapshot.Unsaved {
		a.Notice(state.Say("%s of task %s does not land: %s", unsaved.Path, task.ID, unsaved.Reason))
	}
	if a.place != nil {
		return look, a.place.CheckInherited(ctx, a.planner.Request, task, slices.Concat(before, task.Lineage.StackedOn()))
	}
	tip := a.planner.Tip
	return look, cmp.Or(land.CheckCaughtUp(ctx, a.Reviewer, look, tip), land.CheckInherited(ctx, a.Reviewer, task, slices.Concat(before, task.Lineage.StackedOn()), tip))
}

// acceptKnownFailures lets those checks fail that the user has seen failing in the task's verdict.
func (a *landAttempt) acceptKnownFailures(task *state.Task) {
	if task.Evidence == nil {
		return
	}
	for _, check := range task.Evidence.Checks {
		if !check.Passed {
			a.builder.Known = append(a.builder.Known, check.Name)
		}
	}
}

// checkVerdict refuses work that is NO_GO as it is now, whatever it was when it was judged.
func (a *landAttempt) checkVerdict(ctx context.Context, look *review.Look) error {
	task := look.Task
	settings, err := config.Load(a.homeOf(task))
	if err != nil {
		return err
	}
	outdated := whyOutdated(look, settings)
	hasScope := len(task.Scope.Directories) > 0 || len(task.Scope.FilesWrite) > 0
	var changes []gitops.FileChange
	if outdated != nil || hasScope {
		changes, err = a.Repo.Diff(ctx, look.Base, look.Tree)
		if err != nil {
			return err
		}
	}
	// A task that has taken back all that it landed shows no changes, and yet has something to land.
	stale := outdated != nil && len(changes) > 0
	if stale && !a.result.DryRun {
		settings, err = a.TrustedSettings(a.homeOf(task))
		if err != nil {
			return err
		}
		a.Notice(state.Say("%v, so it is judged again", *outdated))
		task, err = a.judgeAgain(ctx, look, foregroundJudge(a.Runner, task, settings))
		if err != nil {
			return err
		}
		look.Task = task
		stale = false
	}
	// The landing runs the checks itself, but only a verdict looks at the rest.
	facts := verdict.Facts{
		OutOfScope: review.OutOfScope(changes, task.Scope), EnforceScope: settings.Scope == "enforce", EnforceTests: settings.TestEdits == "enforce",
	}
	switch {
	case stale:
		a.Notice(state.Say("%v, so it would be judged again", *outdated))
	case len(task.Blockers()) > 0:
		return state.Refuse("task %s has failed: %s", task.ID, strings.Join(verdict.BlockerReasons(task), "; ")).
			Because(obstacle.Remedies{obstacle.LandForced.For()}).
			WithHint("read the findings with 'git deckent comment %s', or land it as it is with --force", task.ID)
	case task.Status == state.StatusNoGo || task.Verdict == state.VerdictNoGo:
		return noGo(task.ID, task.Reasons())
	case task.Evidence != nil:
		facts.TestEdits = task.Evidence.TestEdits
	}
	if decided, reasons := verdict.Decide(facts); decided == state.VerdictNoGo {
		return noGo(task.ID, reasons)
	}
	return nil
}

// whyOutdated says why the task must be judged before it lands, or returns nil.
func whyOutdated(look *review.Look, settings *config.Config) *state.Message {
	switch task := look.Task; {
	case verdict.IsEdited(task, look):
		return new(state.Say("task %s has changed since its verdict", task.ID))
	case verdict.ChecksChanged(task, settings):
		return new(state.Say("the checks of task %s have changed since its verdict", task.ID))
	case task.Evidence == nil && task.Status != state.StatusNoGo && settings.TestEdits == "enforce":
		return new(state.Say("task %s has no verdict, and test_edits is enforced", task.ID))
	}
	return nil
}

func noGo(id state.TaskID, reasons []string) error {
	return state.Refuse("task %s has failed: %s", id, strings.Join(reasons, "; ")).
		Because(obstacle.Remedies{obstacle.LandForced.For()}).
		WithHint("fix it and run 'git deckent verify %s', or land it as it is with --force", id)
}
