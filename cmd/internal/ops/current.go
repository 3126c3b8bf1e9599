package ops

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/state"
)

// current returns a copy of a sprint's record with the alerts, clashes and metrics that
// hold now. It takes those of the tasks that have been looked at. The rest go by their records.
func (c *Caller) current(sprint *state.Sprint, looked []*Task) *state.Sprint {
	tasks, err := c.recordsOf(sprint, looked)
	if err != nil {
		return new(*sprint) // whatever lists the task says what is wrong with it
	}
	var landed []state.TaskID
	for _, task := range looked {
		if task.Standing == Landed && slices.Contains(sprint.TaskIDs, task.ID) {
			landed = append(landed, task.ID)
		}
	}
	return brain.New(c.runner()).Current(sprint, tasks, landed...)
}

// recordsOf returns the records of all of a sprint's tasks. It reads only those that have not been looked at.
func (c *Caller) recordsOf(sprint *state.Sprint, looked []*Task) (tasks []*state.Task, err error) {
	for _, id := range sprint.TaskIDs {
		if i := slices.IndexFunc(looked, func(task *Task) bool { return task.ID == id }); i >= 0 {
			tasks = append(tasks, looked[i].Task)
			continue
		}
		task, err := c.runner().Store.Task(id)
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, task)
	}
	return tasks, nil
}

// forOffers is [Caller.current] with the metrics as the sprint ended, which tell whether more tasks pass now.
func (c *Caller) forOffers(sprint *state.Sprint, looked []*Task) *state.Sprint {
	current := c.current(sprint, looked)
	current.Metrics = sprint.Metrics
	return current
}

// CatchUp brings the sprints' files in step with what this caller has done to their tasks.
// A front end calls it after each command or request. It does nothing if the caller has only looked.
func (c *Caller) CatchUp(ctx context.Context) {
	if c.mayHaveChanged.Load() {
		c.catchUp(ctx)
	}
}

func (c *Caller) catchUp(ctx context.Context) {
	if c.runner() != nil && !c.insideRun() {
		brain.New(c.runner()).CatchUp(ctx)
	}
}

// catchUpAfterRun is for a run that ends when its sprint has no process to see that.
func (c *Caller) catchUpAfterRun(ctx context.Context, runID string) {
	store := c.runner().Store
	id, _ := state.RunTask(runID)
	task, err := store.Task(id)
	if err != nil || task.SprintID == "" {
		return
	}
	if sprint, err := store.Sprint(task.SprintID); err == nil && !sprint.Status.Running() {
		brain.New(c.runner()).CatchUp(ctx)
	}
}
