package ops

import (
	"context"
	"errors"
	"slices"

	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/state"
)

// Logs passes a task's events to visit, run by run, and returns its record as it stood after the last.
func Logs(ctx context.Context, c *Caller, name string, options LogOptions, visit func(state.Event) error) (*Task, error) {
	r, task, err := c.find(ctx, readers, name)
	if err != nil {
		return nil, err
	}
	task, err = r.Logs(ctx, task.ID, options, visit)
	if err != nil {
		return nil, err
	}
	return c.recorded(task)[0], nil
}

// RunLog says how far one run's log has been read.
type RunLog struct {
	// Offset is where to go on from.
	Offset int64
	// Ended is true if the run is over, and no more events will come.
	Ended bool
}

// ReadRun passes the events of one run to visit, from the offset to the log's present end.
func ReadRun(ctx context.Context, c *Caller, runID string, offset int64, visit func(state.Event) error) (RunLog, error) {
	r, err := c.open(ctx, readers)
	if err != nil {
		return RunLog{Offset: offset}, err
	}
	// The record is read first: if it says that the run has ended, the log is whole.
	taskID, _ := state.RunTask(runID)
	task, err := r.Task(ctx, taskID)
	if errors.Is(err, state.ErrNotFound) || err == nil && !slices.ContainsFunc(task.Runs, func(run state.Run) bool { return run.ID == runID }) {
		err = state.Refuse("there is no run %s", runID).Because(errcode.NotFound)
	}
	if err != nil {
		return RunLog{Offset: offset}, err
	}
	offset, err = r.Store.ReadEvents(runID, offset, visit)
	return RunLog{Offset: offset, Ended: !task.State.Active() || task.LastRun().ID != runID}, err
}
