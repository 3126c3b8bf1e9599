package mcp

import (
	"errors"
	"strings"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain/directives"
	"github.com/git-deckent/git-deckent/state"
)

type runInput struct {
	Description string `json:"description" jsonschema:"what the worker is to do; the first line is the task's title"`
	Model       string `json:"model,omitempty" pattern:"^[A-Za-z0-9][!-~]*$" jsonschema:"opus, sonnet, haiku or the agent's own name for a model"`
	Scope       paths  `json:"scope,omitempty" jsonschema:"the files and folders that it may change, from the project's top; all by default"`
	Agent       string `json:"agent,omitempty" jsonschema:"a program from deckent_agent_list; the configured one by default"`
	AutoApprove bool   `json:"autoApprove,omitempty" jsonschema:"approve all that the worker asks; refused unless the user has opted in"`
}

type replyInput struct {
	TaskID      string `json:"taskId" jsonschema:"such as 002-001"`
	Text        string `json:"text" jsonschema:"what the worker is to do next"`
	AutoApprove bool   `json:"autoApprove,omitempty" jsonschema:"approve all that the worker asks; refused unless the user has opted in"`
}

type killInput struct {
	TaskID string `json:"taskId,omitempty" jsonschema:"the task to stop, such as 002-001"`
	All    bool   `json:"all,omitempty" jsonschema:"stop every task, and give up the running or paused sprint"`
}

func taskTools() []entry {
	return []entry{
		tool[runInput]{
			name: "run", title: "Run one task", effect: adds, usesAgent: true, run: runTask,
			description: "Give one task to a coding agent, in a new worktree made from the user's last commit. Returns the task's id at once.",
		},
		tool[replyInput]{
			name: "task_reply", title: "Reply to a task", effect: adds, usesAgent: true, run: reply,
			description: "Continue a finished task's agent, in the same worktree and conversation. Returns at once. It does not answer a pending request.",
		},
		tool[killInput]{
			name: "kill", title: "Stop work", effect: destroys, run: kill,
			description: "Stop one task, or all work. What has been done so far stays in the worktrees.",
		},
	}
}

func runTask(c *call, in runInput) (any, error) {
	if strings.TrimSpace(in.Description) == "" {
		return nil, state.Refuse("the description is empty").WithHint("say what the worker is to do")
	}
	permissions, err := c.permissions(in.AutoApprove)
	if err != nil {
		return nil, err
	}
	brief := state.Brief{Description: in.Description, Model: in.Model, Agent: in.Agent}
	brief.Scope.Directories, brief.Scope.FilesWrite, err = directives.SplitScope(in.Scope)
	if err != nil {
		return nil, state.Refuse("scope: %v", err)
	}
	return launched(c.Run(c.ctx, brief, runner.Origin{}, runner.RunOptions{Permissions: permissions}))
}

func reply(c *call, in replyInput) (any, error) {
	permissions, err := c.permissions(in.AutoApprove)
	if err != nil {
		return nil, err
	}
	task, err := c.Store.FindTask(in.TaskID)
	if err != nil {
		return nil, err
	}
	// A program that the user named once, such as a shell, may take the text for commands.
	if task.Here || len(task.Command) > 0 {
		return nil, state.Refuse("task %s runs in the user's own checkout, or runs their own command", task.ID).
			WithHint("the user can continue it with 'git deckent reply %s'", task.ID)
	}
	return launched(c.Reply(c.ctx, task.ID, in.Text, runner.RunOptions{Permissions: permissions}))
}

func launched(task *state.Task, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return summaryOf(runner.Recorded(task)), nil
}

func kill(c *call, in killInput) (any, error) {
	if in.All == (in.TaskID != "") {
		return nil, state.Refuse("give either taskId or all")
	}
	var result struct {
		Stopped   []taskSummary `json:"stopped"`
		Abandoned string        `json:"abandoned,omitempty"`
	}
	tasks, err := c.stop(in)
	if err != nil {
		return nil, err
	}
	if in.All {
		if sprint, err := c.brain().Abandon(c.ctx); err != nil && !errors.Is(err, state.ErrNotFound) {
			return nil, err
		} else if err == nil && sprint.Abandoned {
			result.Abandoned = sprint.ID
		}
	}
	result.Stopped = summariesOf(c.Views(c.ctx, tasks...))
	return result, nil
}

func (c *call) stop(in killInput) ([]*state.Task, error) {
	if in.All {
		return c.KillAll(c.ctx)
	}
	task, err := c.Store.FindTask(in.TaskID)
	if err == nil {
		task, err = c.Kill(c.ctx, task.ID)
	}
	return []*state.Task{task}, err
}
