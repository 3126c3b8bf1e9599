package runner

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/land"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox"
	"github.com/git-deckent/git-deckent/runner/internal/supervisor"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/worktree"
)

// Recover repairs every record that says some process is at work when none is.
func (r *Runner) Recover(ctx context.Context) error {
	if err := r.worktrees.Recover(ctx); err != nil {
		r.Notice(state.Say("a worktree was left half made, and could not be removed: %v", err))
	}
	if land.Unfinished(r.Store) && !r.Store.Held(state.LandLock) {
		r.repairLanding(ctx)
	}
	tasks, err := r.Store.LiveTasks()
	r.recoverContainers(ctx, tasks) // first, so that a lost run is closed with all that its worker reported
	for _, task := range tasks {
		if _, repairErr := r.repairIfInterrupted(ctx, task); repairErr != nil {
			// One task's trouble must not keep the user from the others.
			r.Notice(state.Say("task %s was interrupted, and its record could not be repaired: %v", task.ID, repairErr))
		}
	}
	if slices.ContainsFunc(tasks, wentBackInVain) {
		r.stackAgain(ctx)
	}
	return err
}

// repairLanding finishes or takes back a landing whose process has died.
func (r *Runner) repairLanding(ctx context.Context) {
	lock, err := r.Store.TryLock(state.LandLock, 200*time.Millisecond)
	if err != nil {
		return
	}
	defer lock.Release()
	outcome, err := land.Mover{Repo: r.Repo, Store: r.Store}.Finish(ctx)
	if err != nil {
		r.Notice(state.Say("a 'land' was interrupted: %v", err))
		if refusal := new(state.Refusal); errors.As(err, &refusal) {
			r.Notice(state.Say("%s", refusal.Hint()))
		}
	} else if outcome.Format != "" {
		r.Notice(outcome)
	}
}

// Task reads a task, and repairs its record first if its process has died.
func (r *Runner) Task(ctx context.Context, id state.TaskID) (*state.Task, error) {
	task, err := r.Store.Task(id)
	if err != nil {
		return nil, err
	}
	return r.repairIfInterrupted(ctx, task)
}

// repairIfInterrupted returns the task as it is, unless it was left half way by a process that has died.
func (r *Runner) repairIfInterrupted(ctx context.Context, task *state.Task) (*state.Task, error) {
	if !task.State.Active() && !worktree.Interrupted(task) && !land.Updating(task) || r.Store.Held(task.ID.Name()) {
		return task, nil
	}
	lock, err := r.Store.TryLock(task.ID.Name(), 200*time.Millisecond)
	if errors.Is(err, state.ErrBusy) {
		return r.Store.Task(task.ID)
	} else if err != nil {
		return nil, err
	}
	defer lock.Release()
	return r.repairLocked(ctx, task.ID)
}

// failedIfDied returns the task, or a failed copy if its process has died and its
// record has not been repaired, as on a full disk.
func (r *Runner) failedIfDied(task *state.Task) *state.Task {
	if !task.State.Active() || r.Store.Held(task.ID.Name()) {
		return task
	}
	now, err := r.Store.Task(task.ID)
	if err != nil || !now.UpdatedAt.Equal(task.UpdatedAt) {
		return task // it ended after it was read
	}
	now.State = state.WorktreeFailed
	now.Problem = "its process died"
	now.Activity = ""
	if now.Here {
		now.State = state.Failed
	}
	now.Normalize()
	return now
}

// repairLocked reads and repairs a task whose lock the caller holds. No other process
// can be at work on it, so whatever the record shows as under way was interrupted.
func (r *Runner) repairLocked(ctx context.Context, id state.TaskID) (*state.Task, error) {
	task, err := r.Store.Task(id)
	switch {
	case err != nil:
		return nil, err
	case worktree.Interrupted(task):
		slog.Debug("repair", "interrupted", "clean or restore", "task", id)
		return r.worktrees.Reconcile(ctx, task)
	case land.Updating(task):
		slog.Debug("repair", "interrupted", "update", "task", id)
		r.Notice(state.Say("finishing the interrupted update of task %s", id))
		return land.Updater{Reviewer: r.Reviewer}.Finish(ctx, task)
	case task.State == state.CreatingWorktree:
		slog.Debug("repair", "interrupted", "worktree creation", "task", id)
		return r.worktrees.ReconcileCreation(ctx, task)
	case task.State.Active():
		slog.Debug("repair", "interrupted", "run", "task", id)
		if task.Executor != "" {
			r.recoverInPassing(ctx, func(ctx context.Context) error { return r.collect(ctx, id) })
			task, err = r.Store.Task(id)
		}
		if err == nil {
			task, err = supervisor.CloseLost(r.Store, task)
		}
		if err != nil {
			return nil, err
		}
		if !task.Here {
			return r.saveLost(ctx, task)
		}
		if err := r.saveHere(ctx, task); err != nil {
			return nil, err
		}
		return r.Store.Task(id)
	}
	return task, nil
}

// saveLost takes over what a lost run has left in its sandbox, and notes the tree that its worker has reported on.
func (r *Runner) saveLost(ctx context.Context, task *state.Task) (*state.Task, error) {
	var warnings []string
	sandbox.Recover(ctx, r.Repo, task, func(text string) { warnings = append(warnings, text) })
	tree := ""
	if task.LastRun().Report.SelfAssessment != "" {
		if look, err := r.Reviewer.Look(ctx, task); err == nil { // a broken worktree must not block the repair
			tree = look.Tree
		}
	}
	if len(warnings) == 0 && tree == "" {
		return task, nil
	}
	return r.Store.EditTask(task.ID, func(t *state.Task) {
		run := t.LastRun()
		run.Warnings = append(run.Warnings, warnings...)
		run.Tree = cmp.Or(run.Tree, tree)
	})
}
