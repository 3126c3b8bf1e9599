package ops

import (
	"context"

	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// Verify runs the checks again, on a task's work as it is now.
func Verify(ctx context.Context, c *Caller, name string) (*Task, error) {
	return c.change(ctx, accessTo[ActionVerify], name, (*runner.Runner).Verify)
}

// VerifyWithReviewer is [Verify] that also has passing work read by an agent.
func VerifyWithReviewer(ctx context.Context, c *Caller, name, reviewer string) (*Task, error) {
	return c.change(ctx, onlyTerminal, name, func(r *runner.Runner, ctx context.Context, id state.TaskID) (*state.Task, error) {
		return r.VerifyWithReviewer(ctx, id, reviewer)
	})
}

// MarkReady marks a task as ready to merge.
func MarkReady(ctx context.Context, c *Caller, name string) (*Task, error) {
	return c.change(ctx, accessTo[ActionReady], name, (*runner.Runner).Ready)
}

// Commit commits a task's work on its own branch, which runs the user's hooks.
func Commit(ctx context.Context, c *Caller, name string) (*Task, error) {
	return c.change(ctx, onlyTerminal, name, (*runner.Runner).Commit)
}

// MarkDone marks a task as done, which lets a bare clean remove it.
func MarkDone(ctx context.Context, c *Caller, name string) (*Task, error) {
	return c.change(ctx, accessTo[ActionDone], name, (*runner.Runner).Done)
}

// Clean removes the worktrees of the named tasks, or with none named, of all that
// are safe to remove. A task that a guard refuses is listed as kept.
func Clean(ctx context.Context, c *Caller, names []string, options CleanOptions) (*Cleanup, error) {
	r, ids, err := c.findAll(ctx, onlyTerminal, names)
	if err != nil {
		return nil, err
	}
	cleanup, err := r.Clean(ctx, ids, options)
	if cleanup != nil && !cleanup.DryRun {
		c.noteMerges(ctx, cleanup.Cleaned)
	}
	return cleanup, err
}

// CleanTask removes one task's worktree and branch, or says why not.
func CleanTask(ctx context.Context, c *Caller, name string, discard bool) (*Task, error) {
	r, task, err := c.find(ctx, accessTo[ActionClean], name)
	if err != nil {
		return nil, err
	}
	cleanup, err := r.Clean(ctx, []state.TaskID{task.ID}, CleanOptions{Discard: discard})
	if err != nil {
		return nil, err
	}
	if len(cleanup.Kept) > 0 {
		return nil, whyKept(ctx, r, cleanup.Kept[0], discard)
	}
	task, err = r.Task(ctx, task.ID)
	return c.lookAtResult(ctx, task, err)
}

// whyKept says by its code whether discarding would get past the guard.
func whyKept(ctx context.Context, r *runner.Runner, kept runner.KeptTask, discarded bool) error {
	if !discarded {
		trial, err := r.Clean(ctx, []state.TaskID{kept.ID}, CleanOptions{Discard: true, DryRun: true})
		if err == nil && len(trial.Kept) == 0 {
			return recoded{kept.Err, errcode.NeedsDiscard}
		}
	}
	return recoded{kept.Err, errcode.Refused}
}

// Restore undoes a task's clean.
func Restore(ctx context.Context, c *Caller, name string) (*Task, error) {
	return c.change(ctx, accessTo[ActionRestore], name, (*runner.Runner).Restore)
}
