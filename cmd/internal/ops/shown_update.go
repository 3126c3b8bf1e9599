package ops

import (
	"context"
)

// UpdateShown is [Update] for a task that still has the tree that was shown.
func UpdateShown(ctx context.Context, c *Caller, shown ShownTask, options UpdateOptions) (*Updated, error) {
	tasks, err := c.findShown(ctx, shown)
	if err != nil {
		return nil, err
	}
	if err := checkBranchLength(options.Target); err != nil {
		return nil, err
	}
	updated, err := c.update(ctx, tasks[0], options, RunOptions{})
	if updated == nil {
		return nil, err
	}
	return updated, c.unlessPartial(1, err)
}

// UndoShownUpdate is [UndoUpdate] for a task that still has the tree that was shown.
func UndoShownUpdate(ctx context.Context, c *Caller, shown ShownTask) (*Task, error) {
	tasks, err := c.findShown(ctx, shown)
	if err != nil {
		return nil, err
	}
	task, err := c.runner().UndoUpdate(ctx, tasks[0].ID)
	return c.lookAtResult(ctx, task, err)
}

// ChooseShownSide is [ChooseSides] for one file of a task that still has the tree that was shown. The side is "task" or "target".
func ChooseShownSide(ctx context.Context, c *Caller, shown ShownTask, path, side string) (*Task, error) {
	tasks, err := c.findShown(ctx, shown)
	if err != nil {
		return nil, err
	}
	var keepTask, keepTarget []string
	switch side {
	case "task":
		keepTask = []string{path}
	case "target":
		keepTarget = []string{path}
	default:
		return nil, invalid("side must be task or target")
	}
	task, err := c.runner().Choose(ctx, tasks[0].ID, keepTask, keepTarget)
	return c.lookAtResult(ctx, task, err)
}
