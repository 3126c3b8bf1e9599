package runner

import (
	"context"
	"time"

	"github.com/git-deckent/git-deckent/state"
)

// logPoll is how often a log that is being followed is read.
const logPoll = 25 * time.Millisecond

// LogOptions says which of a task's events to read.
type LogOptions struct {
	// Skip is how many of the task's first runs to leave out.
	Skip int
	// Follow goes on reading for as long as the task runs or is about to.
	Follow bool
}

// Logs passes a task's events to visit, run by run, and returns the task as it
// stood after the last.
func (r *Runner) Logs(ctx context.Context, id state.TaskID, options LogOptions, visit func(state.Event) error) (*state.Task, error) {
	current := options.Skip
	offset := int64(0)
	for {
		// The record is read first: if it says that a run has ended, the log is whole.
		task, err := r.Task(ctx, id)
		if err != nil {
			return nil, err
		}
		for current < len(task.Runs) {
			offset, err = r.Store.ReadEvents(task.Runs[current].ID, offset, visit)
			if err != nil {
				return task, err
			}
			if current == len(task.Runs)-1 {
				break
			}
			current++
			offset = 0
		}
		if !options.Follow || !r.underWay(task) {
			return task, nil
		}
		select {
		case <-ctx.Done():
			return task, context.Cause(ctx)
		case <-time.After(logPoll):
		}
	}
}

// underWay reports whether a task is running, or a live sprint may yet run it.
func (r *Runner) underWay(task *state.Task) bool {
	if task.State.Active() {
		return true
	}
	undecided := task.SprintID != "" && task.Status == state.StatusNoGo && task.State != state.Cancelled && task.State != state.Cleaned
	if task.Final || !task.State.Waiting() && !undecided {
		return false
	}
	if task.State.Waiting() && r.Store.Held(task.ID.Name()) {
		return true
	}
	if sprint, err := r.Store.Sprint(task.SprintID); err == nil && sprint.Status.Running() && r.Store.Held(state.SprintLock) {
		return true
	}
	// The sprint may have run it, and ended, since the record was read.
	now, err := r.Store.Task(task.ID)
	return err == nil && !now.UpdatedAt.Equal(task.UpdatedAt)
}

// Wait returns the tasks once none of them is under way, or one needs a human.
func (r *Runner) Wait(ctx context.Context, ids ...state.TaskID) ([]*state.Task, error) {
	for {
		readAt := time.Now()
		tasks := make([]*state.Task, len(ids))
		busy := false
		asking := false
		for i, id := range ids {
			task, err := r.Task(ctx, id)
			if err != nil {
				return nil, err
			}
			tasks[i] = task
			busy = busy || r.underWay(task)
			asking = asking || task.State == state.AwaitingInput
		}
		if !busy || asking {
			return tasks, nil
		}
		if err := r.Store.AwaitChange(ctx, readAt); err != nil {
			return tasks, err
		}
	}
}
