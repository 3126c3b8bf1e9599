package runner

import (
	"context"
	"errors"
	"strings"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/land"
	"github.com/git-deckent/git-deckent/state"
)

// planMove works out how a task would stand on another target.
func (r *Runner) planMove(ctx context.Context, updater land.Updater, look *review.Look, target string) (after *state.Standing, err error) {
	old := look.Task
	branch, err := r.Repo.FindBranch(ctx, target)
	if err != nil {
		return nil, err
	}
	if branch.ID == "" {
		return nil, state.Refuse("there is no branch %s", target).WithHint("see the branches with 'git branch --all'")
	}
	if strings.HasPrefix(target, "agentdeck/") {
		return nil, state.Refuse("%s is a task's branch, and cannot be a target", target).WithHint("name the branch on which the work is to land")
	}

	// Whose commit is whose depends on the target, and a look keeps what it finds in
	// the record. So the record names the new target for as long as planning takes.
	moved, err := r.Store.EditTask(old.ID, func(t *state.Task) { t.Target = target })
	if err != nil {
		return nil, err
	}
	defer func() {
		_, restoreErr := r.Store.EditTask(old.ID, func(t *state.Task) {
			t.Target = old.Target
			t.Lineage.Taken = old.Lineage.Taken
		})
		if restoreErr != nil {
			err = errors.Join(err, restoreErr)
		}
	}()
	movedLook, err := r.Reviewer.Measure(ctx, moved, look.Checkout, look.Snapshot)
	if err != nil {
		return nil, err
	}
	updater.NewTarget = target
	after, err = r.planUpdate(ctx, updater, movedLook)
	if err != nil {
		return nil, err
	}
	if after == nil {
		// The task stands there already, so only its record changes.
		same, err := land.Standing(ctx, movedLook)
		if err != nil {
			return nil, err
		}
		same.Conflicted = nil
		same.Choices = nil
		after = &same
	}
	after.Target = target
	return after, nil
}
