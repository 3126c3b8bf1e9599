package ops

import (
	"context"

	"github.com/git-deckent/git-deckent/state"
)

// ListTasks returns the tasks that are not cleaned, or all of them.
func ListTasks(ctx context.Context, c *Caller, all bool) ([]*Task, error) {
	r, err := c.open(ctx, readers)
	if err != nil {
		return nil, err
	}
	if err := c.repairIfKeptOpen(ctx); err != nil {
		return nil, err
	}
	read := func(ctx context.Context) ([]finding, error) {
		views, err := r.List(ctx, all)
		return c.markLostWork(ctx, c.examine(ctx, views)), err
	}
	var findings []finding
	if all {
		findings, err = read(ctx)
	} else {
		findings, err = c.readings().tasks.next(ctx, read)
	}
	return c.describe(findings), err
}

// GetTask returns one task as it is now.
func GetTask(ctx context.Context, c *Caller, name string) (*Task, error) {
	_, task, err := c.find(ctx, readers, name)
	return c.lookAtResult(ctx, task, err)
}

// GetRecord returns one task from its record alone, which is quick.
func GetRecord(ctx context.Context, c *Caller, name string) (*Task, error) {
	_, task, err := c.find(ctx, readers, name)
	if err != nil {
		return nil, err
	}
	return c.recorded(task)[0], nil
}

// StateCounts says how many of all tasks, cleaned ones too, are in each stored state.
type StateCounts struct {
	Total  int                 `json:"total"`
	Counts map[state.State]int `json:"counts"`
}

// CountStates counts the tasks by their records.
func CountStates(ctx context.Context, c *Caller) (StateCounts, error) {
	r, err := c.open(ctx, readers)
	if err == nil {
		err = c.repairIfKeptOpen(ctx)
	}
	if err != nil {
		return StateCounts{}, err
	}
	tasks, err := r.Store.AllTasks()
	counts := StateCounts{Total: len(tasks), Counts: map[state.State]int{}}
	for _, task := range tasks {
		counts.Counts[task.State]++
	}
	return counts, err
}

// Wait returns the tasks once none of them is under way, or one needs a human.
func Wait(ctx context.Context, c *Caller, names []string) ([]*Task, error) {
	r, ids, err := c.findAll(ctx, readers, names)
	if err != nil {
		return nil, err
	}
	tasks, err := r.Wait(ctx, ids...)
	if err != nil {
		return nil, err
	}
	return c.look(ctx, tasks...), nil
}

// FindWorktree returns a task whose worktree is there, or says why it is not.
func FindWorktree(ctx context.Context, c *Caller, name string) (*Task, error) {
	r, task, err := c.find(ctx, readers, name)
	if err != nil {
		return nil, err
	}
	if _, err := r.Reviewer.Checkout(task); err != nil {
		return nil, err
	}
	return c.recorded(task)[0], nil
}
