package runner

import (
	"context"
	"errors"
	"fmt"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/worktree"
)

// Moved reports whether the repository has been moved or copied since the task
// was made, so that [Runner.Mend] is due.
func (r *Runner) Moved(task *state.Task) bool { return r.worktrees.Moved(task) }

// Mend repairs what can be repaired about the tasks without losing anything:
// the paths of a repository that has moved, a worktree that has lost its link
// to git, a clean or restore that was cut short, and work that is still in a container.
// It says what it did, and goes on past a task that it cannot repair.
func (r *Runner) Mend(ctx context.Context) ([]string, error) {
	if err := r.OutsideRun("doctor --fix"); err != nil {
		return nil, err
	}
	tasks, err := r.Store.AllTasks()
	var done []string
	for _, task := range tasks {
		if !r.Moved(task) && task.State != state.CleanupFailed && (task.State == state.Cleaned || !gitops.Unlinked(task.Path)) {
			continue
		}
		locked, release, repairErr := r.lockAsItIs(ctx, task.ID) // nothing can be collected into a broken worktree
		if repairErr == nil {
			var did []string
			did, repairErr = r.repairWorktree(ctx, locked)
			done = append(done, did...)
			release()
		}
		if repairErr != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", task.ID, repairErr))
		}
	}
	collected, collectErr := r.repairContainers(ctx, tasks)
	return append(done, collected...), errors.Join(err, collectErr)
}

func (r *Runner) repairWorktree(ctx context.Context, task *state.Task) (did []string, err error) {
	relinked, err := r.worktrees.Mend(ctx, task)
	if err != nil {
		return nil, err
	}
	if r.Moved(task) {
		did = append(did, fmt.Sprintf("%s: has followed the repository to its new place", task.ID))
	} else if relinked {
		did = append(did, fmt.Sprintf("%s: its worktree is linked to git again", task.ID))
	}
	task, err = r.Store.Task(task.ID)
	if err != nil || task.State != state.CleanupFailed || task.Recovery == nil {
		return did, err
	}

	doing := task.Recovery.Doing
	if doing == "restore" {
		var notices []state.Message
		_, notices, err = r.worktrees.Restore(r.withHooksOf(ctx, task), task)
		r.Notice(notices...)
	} else {
		var removal *worktree.Removal
		removal, err = r.worktrees.Guard(ctx, task, worktree.Named)
		if err == nil {
			_, err = r.worktrees.Retire(ctx, removal)
		}
	}
	if err == nil {
		did = append(did, fmt.Sprintf("%s: its %s is finished", task.ID, doing))
	}
	return did, err
}
