package ops

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/state"
)

// maxShownTasks is as many tasks as a sprint can have.
const maxShownTasks = 999

// ShownTask is a task as a screen shows it.
type ShownTask struct {
	ID   string `json:"id"`
	Tree string `json:"tree" jsonschema:"as the task's review gave it"`
}

// findShown opens the repository for one who may land, and finds the tasks if each still has the tree that was shown.
func (c *Caller) findShown(ctx context.Context, shown ...ShownTask) ([]*state.Task, error) {
	r, err := c.open(ctx, accessTo[ActionLand])
	if err != nil {
		return nil, err
	}
	if err := r.OutsideRun("land"); err != nil {
		return nil, err
	}
	if err := checkShown(shown); err != nil {
		return nil, err
	}
	var tasks []*state.Task
	for _, one := range shown {
		_, task, err := c.find(ctx, accessTo[ActionLand], one.ID)
		if err != nil {
			return nil, err
		}
		if slices.Contains(idsOfRecords(tasks), task.ID) {
			return nil, invalid("task %s is named twice", task.ID)
		}
		look, err := r.Reviewer.Look(ctx, task)
		if err != nil {
			return nil, err
		}
		if look.Tree != one.Tree {
			return nil, changedSinceShown(task.ID)
		}
		tasks = append(tasks, task)
	}
	return tasks, nil
}

func checkShown(shown []ShownTask) error {
	if len(shown) == 0 || len(shown) > maxShownTasks {
		return invalid("name from 1 to %d tasks", maxShownTasks)
	}
	if slices.ContainsFunc(shown, func(task ShownTask) bool { return !isObjectID(task.Tree) }) {
		return invalid("tree must be the id that the review gave")
	}
	return nil
}

func changedSinceShown(id state.TaskID) error {
	return state.Refuse("nothing was done: task %s has changed since it was shown", id).WithHint("look at it again")
}

func idsOfRecords(tasks []*state.Task) (ids []state.TaskID) {
	for _, task := range tasks {
		ids = append(ids, task.ID)
	}
	return ids
}
