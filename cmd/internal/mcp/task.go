package mcp

import (
	"errors"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

type runInput struct {
	Description string `json:"description" jsonschema:"what the worker is to do; the first line is the task's title"`
	Model       string `json:"model,omitempty" pattern:"^[A-Za-z0-9][!-~]*$" jsonschema:"opus, sonnet, haiku or the agent's own name for a model"`
	Scope       paths  `json:"scope,omitempty" jsonschema:"the files and folders that it may change, from the project's top; all by default"`
	Agent       string `json:"agent,omitempty" jsonschema:"a program from deckent_agent_list; the configured one by default"`
	Executor    string `json:"executor,omitempty" jsonschema:"where workers and checks run: one of the configured executors, or local; the setting executor by default"`
	AutoApprove bool   `json:"autoApprove,omitempty" jsonschema:"approve all that the worker asks; refused unless the user has opted in"`
	Unattended  bool   `json:"unattended,omitempty" jsonschema:"wait for nobody, in a sandbox; refused unless the user has opted in"`
}

type replyInput struct {
	TaskID      string `json:"taskId" jsonschema:"such as 002-001"`
	Text        string `json:"text" jsonschema:"what the worker is to do next"`
	AutoApprove bool   `json:"autoApprove,omitempty" jsonschema:"approve all that the worker asks; refused unless the user has opted in"`
	Unattended  bool   `json:"unattended,omitempty" jsonschema:"wait for nobody, in a sandbox; refused unless the user has opted in"`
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
			description: "Continue a task's agent, in the same worktree and conversation. A running agent gets the text when its turn ends. Returns at once. It does not answer a pending request.",
		},
		tool[killInput]{
			name: "kill", title: "Stop work", effect: destroys, run: kill,
			description: "Stop one task, or all work. What has been done so far stays in the worktrees.",
		},
	}
}

func runOptions(autoApprove, unattended bool) ops.RunOptions {
	return ops.RunOptions{Permissions: state.Permissions{AutoApprove: autoApprove, Unattended: unattended}}
}

func runTask(c *call, in runInput) (any, error) {
	asked := ops.NewTask{Prompt: in.Description, Model: in.Model, Agent: in.Agent, Executor: in.Executor, Scope: in.Scope}
	return launched(ops.Run(c.ctx, c.caller, asked, runOptions(in.AutoApprove, in.Unattended)))
}

func reply(c *call, in replyInput) (any, error) {
	return launched(ops.Reply(c.ctx, c.caller, in.TaskID, ops.Message{Text: in.Text}, runOptions(in.AutoApprove, in.Unattended)))
}

func launched(task *ops.Task, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return summaryOf(task), nil
}

type killResult struct {
	Stopped   []taskSummary `json:"stopped"`
	Abandoned string        `json:"abandoned,omitempty"`
}

func kill(c *call, in killInput) (any, error) {
	if in.All == (in.TaskID != "") {
		return nil, invalid("give either taskId or all")
	}
	if in.All {
		return killAll(c)
	}
	task, err := ops.Stop(c.ctx, c.caller, in.TaskID)
	if err != nil {
		return nil, err
	}
	return killResult{Stopped: []taskSummary{summaryOf(task)}}, nil
}

func killAll(c *call) (any, error) {
	tasks, err := ops.StopAll(c.ctx, c.caller)
	if err != nil {
		return nil, err
	}
	result := killResult{Stopped: summariesOf(tasks)}
	sprint, err := ops.AbandonSprint(c.ctx, c.caller, "")
	if errors.Is(err, state.ErrNotFound) {
		return result, nil
	}
	if err == nil && sprint.Abandoned {
		result.Abandoned = sprint.ID
	}
	return result, err
}
