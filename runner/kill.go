package runner

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/git-deckent/git-deckent/runner/internal/supervisor"
	"github.com/git-deckent/git-deckent/state"
)

// supervisorStopLimit is how long a supervisor has to end its run when asked.
const supervisorStopLimit = 20 * time.Second

// ErrNotRunning reports that there was nothing to stop.
var ErrNotRunning = errors.New("not running")

// Kill cancels a task that is running or waiting to, and returns once all of
// its processes have ended. The work so far stays in the worktree.
func (r *Runner) Kill(ctx context.Context, id state.TaskID) (*state.Task, error) {
	var asked time.Time
	for {
		readAt := time.Now()
		task, err := r.Task(ctx, id)
		switch {
		case err != nil:
			return nil, err
		case task.State.Waiting() && !r.Store.Held(id.Name()):
			task, err = r.Store.EditTask(id, func(t *state.Task) {
				if t.State.Waiting() {
					t.State = state.Cancelled
					t.Problem = "cancelled"
					t.BlockedBy = nil
				}
			})
			if err != nil || task.State == state.Cancelled {
				return task, err
			}
		case task.State == state.Running || task.State == state.AwaitingInput:
			if err := r.Store.RequestStop(task.LastRun().ID); err != nil {
				return nil, err
			}
			if asked.IsZero() {
				asked = time.Now()
			} else if time.Since(asked) > supervisorStopLimit {
				supervisor.Force(task.LastRun())
			}
		case task.State.Waiting() || task.State.Active():
			// Its worktree is being made; it can be stopped when that is over.
		case asked.IsZero():
			return task, state.Refuse("task %s is not running, so there is nothing to stop", id).Because(ErrNotRunning).
				WithHint("see where the tasks stand with 'git deckent list'")
		case r.uncollected(task):
			r.Notice(state.Say("the container of task %s was not reached, so its worker may still run; 'git deckent doctor --fix' collects its work and ends it", id))
			return task, nil
		default:
			return task, nil
		}
		if err := r.Store.AwaitChange(ctx, readAt); err != nil {
			return task, err
		}
	}
}

// KillAll cancels every running task, and those that a running sprint has yet
// to start. It returns the ones that it stopped.
func (r *Runner) KillAll(ctx context.Context) ([]*state.Task, error) {
	tasks, err := r.Store.LiveTasks()
	if err != nil {
		return nil, err
	}
	tasks = slices.DeleteFunc(tasks, func(t *state.Task) bool { return !r.underWay(t) })
	var all errgroup.Group
	for i, task := range tasks {
		all.Go(func() (err error) {
			tasks[i], err = r.Kill(ctx, task.ID)
			if errors.Is(err, ErrNotRunning) {
				return nil // it ended by itself meanwhile
			}
			return err
		})
	}
	return tasks, all.Wait()
}
