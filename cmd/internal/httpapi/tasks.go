package httpapi

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"strings"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain/directives"
	"github.com/git-deckent/git-deckent/state"
)

func listAgents(c *call) ([]runner.AgentInfo, error) {
	settings, err := c.runner.Settings()
	if err != nil {
		return nil, err
	}
	return c.runner.Agents(c.ctx, settings), nil
}

func listTasks(c *call) ([]*runner.View, error) {
	if err := c.runner.Recover(c.ctx); err != nil {
		return nil, err
	}
	if all := c.query("all"); all == "1" || all == "true" {
		return c.runner.List(c.ctx, true)
	}
	return c.lists.read(c, func(ctx context.Context) ([]*runner.View, error) { return c.runner.List(ctx, false) })
}

type taskDetail struct {
	*runner.View
	Runs     []state.Run     `json:"runs"`
	Requests []state.Request `json:"requests"`
}

func getTask(c *call) (taskDetail, error) {
	view := c.runner.View(c.ctx, c.task)
	return taskDetail{view, state.OrEmpty(view.Runs), state.OrEmpty(view.Requests)}, nil
}

func (c *call) view(task *state.Task, err error) (*runner.View, error) {
	if err != nil {
		return nil, err
	}
	return c.runner.View(c.ctx, task), nil
}

// change makes a handler of something that is done to a task and needs no more.
func change(do func(*runner.Runner, context.Context, state.TaskID) (*state.Task, error)) func(*call, nothing) (*runner.View, error) {
	return func(c *call, _ nothing) (*runner.View, error) { return c.view(do(c.runner, c.ctx, c.task.ID)) }
}

type newTask struct {
	ProjectID     string   `json:"projectId,omitempty"`
	Title         string   `json:"title,omitempty"`
	Prompt        string   `json:"prompt"`
	AgentID       string   `json:"agentId,omitempty"`
	ExecutionMode string   `json:"executionMode,omitempty" jsonschema:"ISOLATED_WORKTREE, the default, or CURRENT_WORKSPACE"`
	Model         string   `json:"model,omitempty"`
	Scope         []string `json:"scope,omitempty"`
}

func createTask(c *call, body newTask) (_ *runner.View, err error) {
	brief := state.Brief{Title: body.Title, Description: body.Prompt, Agent: body.AgentID, Model: body.Model}
	here := body.ExecutionMode == "CURRENT_WORKSPACE"
	if !here && body.ExecutionMode != "" && body.ExecutionMode != "ISOLATED_WORKTREE" {
		return nil, invalid("executionMode must be ISOLATED_WORKTREE or CURRENT_WORKSPACE")
	}
	// A model's name becomes an argument of the agent, so it must not pass for a flag.
	if isName, _ := regexp.MatchString(`^(\w[\w.:/@\[\]-]*)?$`, body.Model); !isName {
		return nil, invalid("%q is not the name of a model", body.Model)
	}
	brief.Scope.Directories, brief.Scope.FilesWrite, err = directives.SplitScope(body.Scope)
	if err != nil {
		return nil, invalid("scope: %v", err)
	}
	if err := c.open(cmp.Or(body.ProjectID, c.query("projectId"))); err != nil {
		return nil, err
	}
	task, err := c.runner.Queue(c.ctx, brief, here)
	return c.view(task, blame(err))
}

type runRequest struct {
	AutoApprove bool `json:"autoApprove,omitempty" jsonschema:"always needs the token"`
}

func runTask(c *call, body runRequest) (*runner.View, error) {
	permissions, err := c.permissions(body.AutoApprove)
	if err != nil {
		return nil, err
	}
	return c.view(c.runner.Spawn(c.ctx, c.task.ID, runner.RunOptions{Permissions: permissions}))
}

type replyRequest struct {
	Text     string `json:"text,omitempty"`
	Comments bool   `json:"comments,omitempty"`
}

func replyToTask(c *call, body replyRequest) (*runner.View, error) {
	if body.Comments {
		return c.view(c.runner.ReplyComments(c.ctx, c.task.ID, body.Text, runner.RunOptions{}))
	} else if strings.TrimSpace(body.Text) == "" {
		return nil, invalid("the reply is empty").hint("give a text, or send the comments")
	}
	return c.view(c.runner.Reply(c.ctx, c.task.ID, body.Text, runner.RunOptions{}))
}

type cleanRequest struct {
	Discard bool `json:"discard,omitempty"`
}

func cleanTask(c *call, body cleanRequest) (*runner.View, error) {
	cleanup, err := c.runner.Clean(c.ctx, []state.TaskID{c.task.ID}, runner.CleanOptions{Discard: body.Discard})
	if err != nil {
		return nil, err
	} else if len(cleanup.Kept) > 0 {
		kept := failureOf(cleanup.Kept[0].Err)
		kept.status = http.StatusConflict
		return nil, kept
	}
	return c.view(c.runner.Task(c.ctx, c.task.ID))
}

type humanInput struct {
	RequestID string            `json:"requestId"`
	Action    string            `json:"action" jsonschema:"APPROVE, REJECT or TEXT"`
	Answers   map[string]string `json:"answers,omitempty" jsonschema:"for TEXT, by the id of each field"`
}

func respond(c *call, body humanInput) (state.Request, error) {
	switch isText := body.Action == "TEXT"; {
	case !isText && body.Action != "APPROVE" && body.Action != "REJECT":
		return state.Request{}, invalid("action must be APPROVE, REJECT or TEXT")
	case isText != (len(body.Answers) > 0):
		return state.Request{}, invalid("TEXT needs answers, and the other actions take none")
	case !isText:
		body.Answers = nil
	}
	request := c.task.Request(body.RequestID)
	if request == nil {
		return state.Request{}, fail(http.StatusNotFound, "task %s has no request %q", c.task.ID, body.RequestID)
	}
	return c.runner.Respond(c.ctx, *request, state.Reply{Approved: body.Action == "APPROVE", Answers: body.Answers})
}
