package ops

import (
	"context"

	"github.com/git-deckent/git-deckent/state"
)

// Attention is what waits for the user in one project.
type Attention struct {
	Tasks      []*Task         `json:"tasks"`
	Requests   []state.Request `json:"requests"`
	Checkpoint *Checkpoint     `json:"checkpoint,omitempty"`
	Needs      []Need          `json:"needs"`
	// MayAutoApprove is true if this caller may approve in advance all that a worker will ask.
	MayAutoApprove bool `json:"mayAutoApprove"`
}

// GetAttention reads the records alone, and starts no git. What it has read comes with any error.
func GetAttention(ctx context.Context, c *Caller) (Attention, error) {
	return c.attention(ctx, c.recordedTasks)
}

// ExamineAttention is [GetAttention] with what only git knows, such as an edit or a landing by hand.
func ExamineAttention(ctx context.Context, c *Caller) (Attention, error) {
	return c.attention(ctx, func(ctx context.Context) ([]*Task, error) { return ListTasks(ctx, c, false) })
}

func (c *Caller) recordedTasks(ctx context.Context) ([]*Task, error) {
	if err := c.repairIfKeptOpen(ctx); err != nil {
		return nil, err
	}
	records, err := c.runner().Store.LiveTasks()
	if err != nil {
		return nil, err
	}
	tasks := c.recorded(records...)
	for _, task := range tasks {
		// Only git could tell what may follow the first step, which is to look.
		task.Next = task.Next[:min(len(task.Next), 1)]
	}
	return tasks, nil
}

func (c *Caller) attention(ctx context.Context, readTasks func(context.Context) ([]*Task, error)) (Attention, error) {
	attention := Attention{Tasks: []*Task{}, Requests: []state.Request{}, Needs: []Need{}}
	b, err := c.openBrain(ctx, readers)
	if err != nil {
		return attention, err
	}
	tasks, err := readTasks(ctx)
	if err != nil {
		return attention, err
	}
	latest, err := b.Latest()
	attention.MayAutoApprove = c.checkPermissions(state.Permissions{AutoApprove: true}) == nil
	attention.Tasks = tasks
	attention.Requests = pendingRequests(tasks)
	attention.Checkpoint = c.checkpointOf(latest)
	attention.Needs = needsOf(tasks, attention.Checkpoint)
	return attention, err
}
