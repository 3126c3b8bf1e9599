package httpapi

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

func taskRoutes() []Route {
	return []Route{
		get("/api/dashboard", "How many tasks are in each state", countTasks),
		get("/api/agents", "The agent programs", listAgents),
		get("/api/tasks", "The tasks that are not cleaned, or all", listTasks).taking("all"),
		post("/api/tasks", "Make a TODO task", createTask).everywhere().taking("projectId").answering(http.StatusCreated),
		get("/api/tasks/{task}", "A task, with its runs and requests", getTask),
		post("/api/tasks/{task}/run", "Start a waiting task", runTask),
		post("/api/tasks/{task}/stop", "Cancel a task", change(ops.Stop)),
		post("/api/tasks/{task}/retry", "Make a separate TODO task from the same prompt", change(ops.Retry)),
		post("/api/tasks/{task}/merge-ready", "Mark a task as ready to merge", change(ops.MarkReady)),
		post("/api/tasks/{task}/done", "Mark a task as done", change(ops.MarkDone)),
		post("/api/tasks/{task}/verify", "Run the checks again", change(ops.Verify)),
		post("/api/tasks/{task}/reply", "Continue the agent with a text, the unsent comments, or both", replyToTask),
		post("/api/tasks/{task}/human-input", "Approve, reject or answer a request", respond).approving(),
		post("/api/tasks/{task}/clean-worktree", "Remove a task's worktree and branch", cleanTask),
		post("/api/tasks/{task}/restore", "Undo a clean", change(ops.Restore)),
		stream("/api/runs/{run}/events", "A run's events: replayed, then live", streamRun),
	}
}

func listAgents(c *call) ([]ops.AgentInfo, error) { return ops.ListAgents(c.ctx, c.caller) }

func countTasks(c *call) (ops.StateCounts, error) { return ops.CountStates(c.ctx, c.caller) }

func listTasks(c *call) ([]*ops.Task, error) {
	return ops.ListTasks(c.ctx, c.caller, c.on("all"))
}

type taskDetail struct {
	*ops.Task
	Runs     []state.Run     `json:"runs"`
	Requests []state.Request `json:"requests"`
}

func getTask(c *call) (*taskDetail, error) {
	task, err := ops.GetTask(c.ctx, c.caller, c.task())
	if err != nil {
		return nil, err
	}
	return &taskDetail{task, state.OrEmpty(task.Runs), state.OrEmpty(task.Requests)}, nil
}

// change makes a handler of something that is done to a task and needs no more.
func change(do func(context.Context, *ops.Caller, string) (*ops.Task, error)) func(*call, nothing) (*ops.Task, error) {
	return func(c *call, _ nothing) (*ops.Task, error) { return do(c.ctx, c.caller, c.task()) }
}

type newTask struct {
	ProjectID     string   `json:"projectId,omitempty"`
	Title         string   `json:"title,omitempty"`
	Prompt        string   `json:"prompt"`
	AgentID       string   `json:"agentId,omitempty"`
	Executor      string   `json:"executor,omitempty" jsonschema:"where workers and checks run: one of the configured executors, or local; the setting executor by default"`
	ExecutionMode string   `json:"executionMode,omitempty" jsonschema:"ISOLATED_WORKTREE, the default, or CURRENT_WORKSPACE"`
	Model         string   `json:"model,omitempty"`
	Scope         []string `json:"scope,omitempty"`
}

func createTask(c *call, body newTask) (*ops.Task, error) {
	if !slices.Contains([]string{"", "ISOLATED_WORKTREE", "CURRENT_WORKSPACE"}, body.ExecutionMode) {
		return nil, invalid("executionMode must be ISOLATED_WORKTREE or CURRENT_WORKSPACE")
	}
	c.enter(cmp.Or(body.ProjectID, c.query("projectId")))
	return ops.QueueTask(c.ctx, c.caller, ops.NewTask{
		Title: body.Title, Prompt: body.Prompt, Agent: body.AgentID, Executor: body.Executor, Model: body.Model, Scope: body.Scope,
		Here: body.ExecutionMode == "CURRENT_WORKSPACE",
	})
}

type runRequest struct {
	AutoApprove bool `json:"autoApprove,omitempty" jsonschema:"always needs the token"`
	Unattended  bool `json:"unattended,omitempty" jsonschema:"always needs the token"`
	WithChanges bool `json:"withChanges,omitempty" jsonschema:"starts from a snapshot of your uncommitted work"`
}

func (r runRequest) permissions() state.Permissions {
	return state.Permissions{AutoApprove: r.AutoApprove, Unattended: r.Unattended}
}

func runTask(c *call, body runRequest) (*ops.Task, error) {
	return ops.Spawn(c.ctx, c.caller, c.task(), ops.RunOptions{Permissions: body.permissions(), WithChanges: body.WithChanges})
}

type replyRequest struct {
	Text     string `json:"text,omitempty"`
	Comments bool   `json:"comments,omitempty"`
}

func replyToTask(c *call, body replyRequest) (*ops.Task, error) {
	return ops.Reply(c.ctx, c.caller, c.task(), ops.Message{Text: body.Text, Comments: body.Comments}, ops.RunOptions{})
}

type cleanRequest struct {
	Discard bool `json:"discard,omitempty"`
}

func cleanTask(c *call, body cleanRequest) (*ops.Task, error) {
	return ops.CleanTask(c.ctx, c.caller, c.task(), body.Discard)
}

type humanInput struct {
	RequestID string            `json:"requestId"`
	Action    string            `json:"action" jsonschema:"APPROVE, REJECT or TEXT"`
	Answers   map[string]string `json:"answers,omitempty" jsonschema:"for TEXT, by the id of each field"`
	Reason    string            `json:"reason,omitempty" jsonschema:"for REJECT, what the agent is told"`
}

func respond(c *call, body humanInput) (state.Request, error) {
	switch isText := body.Action == "TEXT"; {
	case !isText && body.Action != "APPROVE" && body.Action != "REJECT":
		return state.Request{}, invalid("action must be APPROVE, REJECT or TEXT")
	case isText != (len(body.Answers) > 0):
		return state.Request{}, invalid("TEXT needs answers, and the other actions take none")
	case body.Reason != "" && body.Action != "REJECT":
		return state.Request{}, invalid("only REJECT takes a reason")
	case !isText:
		body.Answers = nil
	}
	reply := state.Reply{Approved: body.Action == "APPROVE", Reason: body.Reason, Answers: body.Answers}
	return ops.RespondTo(c.ctx, c.caller, c.task(), body.RequestID, reply)
}
