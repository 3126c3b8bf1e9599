package ops

import (
	"context"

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
	named := map[string]bool{}
	for _, task := range shown {
		switch {
		case !isObjectID(task.Tree):
			return invalid("tree must be the id that the review gave")
		case named[task.ID]:
			return invalid("task %s is named twice", task.ID)
		}
		named[task.ID] = true
	}
	return nil
}

func changedSinceShown(id state.TaskID) error {
	return state.Refuse("nothing was done: task %s has changed since it was shown", id).WithHint("look at it again")
}

func namesOfRecords(tasks []*state.Task) (names []string) {
	for _, task := range tasks {
		names = append(names, string(task.ID))
	}
	return names
}
