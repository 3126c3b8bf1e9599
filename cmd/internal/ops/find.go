package ops

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// find opens the repository, and reads the task that name stands for. In the
// terminal, no name stands for the task in whose worktree the user is.
func (c *Caller) find(ctx context.Context, needed access, name string) (*runner.Runner, *state.Task, error) {
	r, err := c.open(ctx, needed)
	if err != nil {
		return nil, nil, err
	}
	if name == "" && c.role == Terminal {
		name = string(r.Within)
	}
	if name == "" {
		return nil, nil, state.Refuse("this needs the ID of a task").Because(errcode.Usage)
	}
	task, err := r.Store.FindTask(name)
	if err != nil {
		return nil, nil, err
	}
	task, err = r.Task(ctx, task.ID) // its supervisor may have died
	return r, task, err
}

// findAll opens the repository, and finds each of the named tasks once.
func (c *Caller) findAll(ctx context.Context, needed access, names []string) (*runner.Runner, []state.TaskID, error) {
	r, err := c.open(ctx, needed)
	if err != nil {
		return nil, nil, err
	}
	var ids []state.TaskID
	for _, name := range names {
		task, err := r.Store.FindTask(name)
		if err != nil {
			return nil, nil, err
		}
		if !slices.Contains(ids, task.ID) {
			ids = append(ids, task.ID)
		}
	}
	return r, ids, nil
}

// change finds a task, does something to it, and describes it as it is then.
func (c *Caller) change(ctx context.Context, needed access, name string, do func(*runner.Runner, context.Context, state.TaskID) (*state.Task, error)) (*Task, error) {
	r, task, err := c.find(ctx, needed, name)
	if err != nil {
		return nil, err
	}
	task, err = do(r, ctx, task.ID)
	return c.lookAtResult(ctx, task, err)
}

// liveTasks reads the tasks that are not cleaned, and repairs the record of any whose supervisor has died.
func liveTasks(ctx context.Context, r *runner.Runner) ([]*state.Task, error) {
	tasks, err := r.Store.LiveTasks()
	for i := 0; err == nil && i < len(tasks); i++ {
		if tasks[i].State.Active() {
			tasks[i], err = r.Task(ctx, tasks[i].ID)
		}
	}
	return tasks, err
}

// repairIfKeptOpen is for a server's repository, in which processes may have died since it was opened.
func (c *Caller) repairIfKeptOpen(ctx context.Context) error {
	if c.role == Terminal || c.role == MCP {
		return nil
	}
	return c.runner().Recover(ctx)
}
