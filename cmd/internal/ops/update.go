package ops

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// Updated is what an update did.
type Updated struct {
	Task *Task
	// Changed is false if there was nothing to bring in, and Retargeted true if the task has another target now.
	Changed, Retargeted bool
	// Conflicts lists the files in which a conflict was left.
	Conflicts []string
	// Choices says what to type for each conflict that has no markers.
	Choices []state.Message
	// HandedOver is true if the task's agent is now at work on the conflicts.
	HandedOver bool
}

// Update replays a task's work on the new state of its target and dependencies.
// If only the handing over of conflicts failed, the result comes with the error.
func Update(ctx context.Context, c *Caller, name string, options UpdateOptions, run RunOptions) (*Updated, error) {
	_, task, err := c.find(ctx, onlyTerminal, name)
	if err != nil {
		return nil, err
	}
	return c.update(ctx, task, options, run)
}

func (c *Caller) update(ctx context.Context, task *state.Task, options UpdateOptions, run RunOptions) (*Updated, error) {
	r := c.runner()
	updated, err := r.UpdateWith(ctx, task.ID, options)
	if err != nil {
		return nil, err
	}
	result := &Updated{Changed: updated.Changed, Retargeted: updated.Task.Target != task.Target, Conflicts: updated.Conflicts}
	task = updated.Task
	if len(updated.Conflicts) > 0 {
		result.Choices = updated.Choices()
		var running *state.Task
		running, err = r.HandOver(ctx, updated, run)
		result.HandedOver = running != nil
		task = cmp.Or(running, task)
	}
	result.Task = c.look(ctx, task)[0]
	return result, err
}

// UndoUpdate puts a task back as it was before its last update.
func UndoUpdate(ctx context.Context, c *Caller, name string) (*Task, error) {
	return c.change(ctx, onlyTerminal, name, (*runner.Runner).UndoUpdate)
}

// ChooseSides resolves conflicts that have no markers, each with the task's file or the target's.
func ChooseSides(ctx context.Context, c *Caller, name string, keepTask, keepTarget []string) (*Task, error) {
	r, task, err := c.find(ctx, onlyTerminal, name)
	if err != nil {
		return nil, err
	}
	task, err = r.Choose(ctx, task.ID, keepTask, keepTarget)
	return c.lookAtResult(ctx, task, err)
}

// TasksToUpdate lists the named tasks, each after those that it is built on. A sprint stands for its finished tasks that have work to land.
func TasksToUpdate(ctx context.Context, c *Caller, names []string) ([]state.TaskID, error) {
	r, err := c.open(ctx, onlyTerminal)
	if err != nil {
		return nil, err
	}
	var tasks []*state.Task
	for _, name := range names {
		if _, isSprint := state.SprintNumber(name); !isSprint {
			_, task, err := c.find(ctx, onlyTerminal, name)
			if err != nil {
				return nil, err
			}
			tasks = append(tasks, task)
			continue
		}
		sprint, err := r.Store.Sprint(name)
		if err != nil {
			return nil, err
		}
		records, err := r.Store.Tasks(sprint.TaskIDs)
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, slices.DeleteFunc(records, func(task *state.Task) bool {
			view := r.View(ctx, task)
			return !task.State.Finished() || task.State == state.Cleaned || view.Landed || view.Size.Files == 0
		})...)
	}
	var ids []state.TaskID
	for _, task := range runner.InLandingOrder(tasks) {
		ids = append(ids, task.ID)
	}
	return ids, nil
}
