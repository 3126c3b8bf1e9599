package runner

import (
	"context"

	"github.com/git-deckent/git-deckent/runner/internal/land"
	"github.com/git-deckent/git-deckent/state"
)

// UndoLanding takes the last landing back, unless its branch has moved on.
func (r *Runner) UndoLanding(ctx context.Context, dryRun bool) (*Landing, error) {
	return r.undoLanding(ctx, dryRun, func(state.Landing) error { return nil })
}

// UndoShownLanding is [Runner.UndoLanding], and refuses unless the last landing is the one that took the branch to that commit.
func (r *Runner) UndoShownLanding(ctx context.Context, branch, commit string) (*Landing, error) {
	return r.undoLanding(ctx, false, func(last state.Landing) error {
		if last.Branch != branch || last.After != commit {
			return state.Refuse("nothing was taken back: the last landing is not the one that was shown").WithHint("look at it again")
		}
		return nil
	})
}

func (r *Runner) undoLanding(ctx context.Context, dryRun bool, admit func(state.Landing) error) (*Landing, error) {
	defer r.stackAgain(context.WithoutCancel(ctx)) // once the lock is free
	release, err := r.lockLanding(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	mover := land.Mover{Repo: r.Repo, Store: r.Store}
	last, err := mover.Last(ctx)
	if err == nil {
		err = admit(last)
	}
	if err == nil {
		err = r.checkNotPushed(ctx, last)
	}
	if err == nil && !dryRun {
		err = mover.Undo(ctx)
	}
	if err != nil {
		return nil, err
	}
	result := &Landing{DryRun: dryRun, Branch: last.Branch, Before: last.After, After: last.Before, Skipped: []KeptTask{}, Checks: []state.CheckResult{}}
	for _, part := range last.Tasks {
		task, err := r.Store.Task(part.Task)
		if err != nil {
			return nil, err
		}
		if task.State == state.Cleaned {
			r.Notice(state.Say("task %s has been cleaned; 'git deckent restore %[1]s' brings its work back", task.ID))
		}
		result.Tasks = append(result.Tasks, LandedTask{ID: task.ID, Title: task.Title, Commit: part.Commit})
	}
	return result, nil
}

// checkNotPushed refuses to undo a round that a pull request has. It would come back as someone else's commits.
func (r *Runner) checkNotPushed(ctx context.Context, last state.Landing) error {
	for _, part := range last.Tasks {
		task, err := r.Store.Task(part.Task)
		if err != nil {
			return err
		}
		pull := task.PullRequest
		if pull == nil || pull.Branch != last.Branch || pull.Commit == "" {
			continue
		}
		if pushed, err := r.Repo.IsAncestor(ctx, last.After, pull.Commit); err != nil {
			return err
		} else if pushed {
			return state.Refuse("%s has been pushed with that landing, so it cannot be taken back", last.Branch).
				WithHint("change the task, and publish that with 'git deckent pr %s'", task.ID)
		}
	}
	return nil
}
