package ops

import (
	"cmp"
	"context"
	"strings"

	"github.com/git-deckent/git-deckent/runner"
)

// Spawn starts a task that waits. It returns once the task is running.
func Spawn(ctx context.Context, c *Caller, name string, options RunOptions) (*Task, error) {
	r, task, err := c.find(ctx, accessTo[ActionRun], name)
	if err != nil {
		return nil, err
	}
	if err := c.checkPermissions(options.Permissions); err != nil {
		return nil, err
	}
	task, err = r.Spawn(ctx, task.ID, options)
	return c.lookAtResult(ctx, task, err)
}

// Message is what a reply sends to a task's agent.
type Message struct {
	Text string
	// Comments adds the review comments that are new. The text may then be empty.
	Comments bool
	// Shown, unless it is nil, has the numbers of the comments that were shown. If the new ones are others, nothing is sent.
	Shown []int
}

// Reply continues a task's agent, or queues the message for one that is at work. It returns once the task is running.
func Reply(ctx context.Context, c *Caller, name string, message Message, options RunOptions) (*Task, error) {
	r, task, err := c.find(ctx, accessTo[ActionReply], name)
	if err != nil {
		return nil, err
	}
	if !message.Comments && strings.TrimSpace(message.Text) == "" {
		return nil, invalid("the reply is empty").WithHint("say what the agent should do next")
	}
	if err := cmp.Or(c.checkPermissions(options.Permissions), c.checkMayReply(task)); err != nil {
		return nil, err
	}
	// A reply to a run that is under way gets that run's permissions.
	if run := task.LastRun(); run != nil && task.State.Active() {
		if err := c.checkPermissions(run.Permissions); err != nil {
			return nil, err
		}
	}
	if message.Comments {
		task, err = r.ReplyShownComments(ctx, task.ID, message.Shown, message.Text, options)
	} else {
		task, err = r.Reply(ctx, task.ID, message.Text, options)
	}
	return c.lookAtResult(ctx, task, err)
}

// Retry makes a separate task, which waits, from the same prompt and starting point.
func Retry(ctx context.Context, c *Caller, name string) (*Task, error) {
	return c.change(ctx, accessTo[ActionRetry], name, (*runner.Runner).Retry)
}

// Stop cancels a task that is running or waiting to. Its work so far is kept.
func Stop(ctx context.Context, c *Caller, name string) (*Task, error) {
	return c.change(ctx, accessTo[ActionStop], name, (*runner.Runner).Kill)
}

// StopAll cancels every running task, and those that a running sprint has yet to start.
func StopAll(ctx context.Context, c *Caller) ([]*Task, error) {
	r, err := c.open(ctx, accessTo[ActionStop])
	if err != nil {
		return nil, err
	}
	tasks, err := r.KillAll(ctx)
	if err != nil {
		return nil, err
	}
	return c.look(ctx, tasks...), nil
}

// Shell runs a command, or the user's shell, in a task's worktree, and returns its exit status.
func Shell(ctx context.Context, c *Caller, name string, command []string) (int, error) {
	r, task, err := c.find(ctx, onlyTerminal, name)
	if err != nil {
		return 0, err
	}
	return r.Shell(task, command...)
}

// Chat opens the agent's own interface on a task's conversation, and returns its exit status.
func Chat(ctx context.Context, c *Caller, name string) (int, error) {
	r, task, err := c.find(ctx, onlyTerminal, name)
	if err != nil {
		return 0, err
	}
	return r.Chat(ctx, task.ID)
}
