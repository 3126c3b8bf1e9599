package mcp

import (
	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

type directivesInput struct {
	Content string `json:"content" jsonschema:"Markdown: a goal in prose, or a heading such as '## Task 1: Add a login page' for each task"`
}

type planInput struct {
	DryRun   bool   `json:"dryRun,omitempty" jsonschema:"show the plan without storing it"`
	Mode     string `json:"mode,omitempty" enum:"ai structured auto" jsonschema:"structured takes the tasks as written and ai asks a model; brain_planning by default"`
	Executor string `json:"executor,omitempty" jsonschema:"where workers and checks run: one of the configured executors, or local; the setting executor by default"`
}

type startInput struct {
	AutoApprove bool   `json:"autoApprove,omitempty" jsonschema:"approve all that workers ask; refused unless the user has opted in"`
	Unattended  bool   `json:"unattended,omitempty" jsonschema:"wait for nobody, in a sandbox; refused unless the user has opted in"`
	Again       bool   `json:"again,omitempty" jsonschema:"run directives that have run before"`
	Resume      bool   `json:"resume,omitempty" jsonschema:"revive the paused sprint instead"`
	Executor    string `json:"executor,omitempty" jsonschema:"where workers and checks run: one of the configured executors, or local; the setting executor by default"`
}

type checkpointInput struct {
	Action   string `json:"action" enum:"list approve reject" jsonschema:"a rejection leaves the sprint paused"`
	SprintID string `json:"sprintId,omitempty" jsonschema:"such as sprint-002; the latest by default"`
	Phase    string `json:"phase,omitempty" enum:"plan evaluate fix" jsonschema:"the one that is waiting by default"`
}

type cleanupInput struct {
	Decay  bool `json:"decay,omitempty" jsonschema:"also trim the memory in .brain, into its archive"`
	DryRun bool `json:"dryRun,omitempty" jsonschema:"only count"`
}

func sprintTools() []entry {
	const mayBeJob = " While a model is planning, the result is a jobId for deckent_status."
	return []entry{
		tool[directivesInput]{
			name: "set_directives", title: "Write the directives", effect: destroys,
			description: "Replace DIRECTIVES.md, from which the next sprint is planned. Under a task's heading, '- Files:', '- Scope:' and '- Dependencies:' lines are understood.",
			run: func(c *call, in directivesInput) (any, error) {
				return ops.WriteDirectives(c.ctx, c.caller, in.Content)
			},
		},
		tool[planInput]{
			name: "plan", title: "Plan a sprint", effect: adds, usesAgent: true, slow: true,
			description: "Turn the directives into tasks, and start none." + mayBeJob,
			run: func(c *call, in planInput) (any, error) {
				return summarized(ops.Plan(c.ctx, c.caller, ops.PlanOptions{Mode: in.Mode, Executor: in.Executor, DryRun: in.DryRun}))
			},
		},
		tool[startInput]{
			name: "start", title: "Start a sprint", effect: adds, usesAgent: true, slow: true, run: start,
			description: "Run the directives' tasks side by side in the background, check them and fix what fails. Returns the sprint's id at once." + mayBeJob,
		},
		tool[checkpointInput]{
			name: "checkpoint", title: "Decide a checkpoint", effect: destroys, run: checkpoint,
			description: "List the points at which a sprint waits for the user, or pass on the user's decision about one.",
		},
		tool[cleanupInput]{
			name: "cleanup", title: "Clean up after a sprint", effect: destroys,
			description: "Remove the file locks and heartbeats of tasks that are not running. It removes no worktree and no work.",
			run: func(c *call, in cleanupInput) (any, error) {
				return ops.TidySprint(c.ctx, c.caller, ops.TidyOptions(in))
			},
		},
	}
}

func start(c *call, in startInput) (_ any, err error) {
	var sprint *ops.SprintRecord
	switch {
	case in.Resume && (in.AutoApprove || in.Again || in.Executor != ""):
		return nil, invalid("a sprint goes on as it began, so resume takes no other input than unattended")
	case in.Resume:
		sprint, err = ops.ResumeSprint(c.ctx, c.caller, "", in.Unattended)
	default:
		var options ops.StartOptions
		options.AutoApprove = in.AutoApprove
		options.Unattended = in.Unattended
		options.Again = in.Again
		options.Executor = in.Executor
		sprint, err = ops.StartSprint(c.ctx, c.caller, options)
	}
	if err != nil {
		return nil, err
	}
	return struct {
		ID      string             `json:"id"`
		Status  state.SprintStatus `json:"status"`
		TaskIDs []state.TaskID     `json:"taskIds"`
	}{sprint.ID, sprint.Status, sprint.TaskIDs}, nil
}

func checkpoint(c *call, in checkpointInput) (_ any, err error) {
	var sprint *ops.SprintRecord
	if in.Action == "list" {
		sprint, err = ops.GetSprintRecord(c.ctx, c.caller, in.SprintID)
	} else {
		sprint, err = ops.DecideCheckpoint(c.ctx, c.caller, in.SprintID, state.Checkpoint{Phase: in.Phase}, in.Action == "approve")
	}
	if sprint == nil {
		sprint = &ops.SprintRecord{Sprint: &state.Sprint{}}
	}
	return struct {
		SprintID    string             `json:"sprintId,omitempty"`
		Checkpoints []state.Checkpoint `json:"checkpoints"`
	}{sprint.ID, state.OrEmpty(sprint.Checkpoints)}, err
}
