package httpapi

import (
	"errors"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/state"
)

func getDirectives(c *call) (*ops.SavedDirectives, error) {
	return ops.InspectDirectives(c.ctx, c.caller)
}

type directivesReply struct {
	success
	*ops.WrittenDirectives
}

type newDirectives content

func setDirectives(c *call, body newDirectives) (*directivesReply, error) {
	if strings.TrimSpace(body.Content) == "" {
		return nil, invalid("Missing content field")
	}
	written, err := ops.WriteDirectives(c.ctx, c.caller, body.Content)
	return &directivesReply{success{true}, written}, err
}

type planRequest struct {
	Mode     string `json:"mode,omitempty" jsonschema:"ai, structured or auto"`
	Draft    bool   `json:"draft,omitempty" jsonschema:"leaves the tasks DRAFT until the plan is confirmed"`
	Executor string `json:"executor,omitempty" jsonschema:"where workers and checks run: one of the configured executors, or local; the setting executor by default"`
}

func plan(c *call, body planRequest) (*ops.Sprint, error) {
	return ops.Plan(c.ctx, c.caller, ops.PlanOptions{Mode: body.Mode, Executor: body.Executor, Draft: body.Draft})
}

type startRequest struct {
	runRequest
	Again    bool   `json:"again,omitempty" jsonschema:"runs directives that have run before"`
	SprintID string `json:"sprintId,omitempty" jsonschema:"the plan that was shown; 409 if another would run"`
	Executor string `json:"executor,omitempty" jsonschema:"where workers and checks run: one of the configured executors, or local; the setting executor by default"`
}

type startReply struct {
	JobID  string `json:"jobId"`
	Status string `json:"status"`
}

func start(c *call, body startRequest) (*startReply, error) {
	var options ops.StartOptions
	options.Permissions = body.permissions()
	options.Again = body.Again
	options.Executor = body.Executor
	options.SprintID = body.SprintID
	options.WithChanges = body.WithChanges
	id, work, err := ops.StartJob(c.ctx, c.caller, options)
	if errors.Is(err, state.ErrBusy) {
		busy := c.caller.Explain(err)
		return nil, state.Refuse("Sprint already running").Because(errcode.Busy).WithHint("%s; %s", busy.What, busy.Hint)
	} else if err != nil {
		return nil, err
	}
	c.work.Go(func() { work(c.life) })
	return &startReply{id, "started"}, nil
}

func getJob(c *call) (*ops.Job, error) {
	job, err := ops.GetJob(c.ctx, c.caller, c.request.PathValue("job"))
	return job, missing(err, "Job not found")
}
