package mcp

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/state"
)

type statusInput struct {
	WaitSeconds int    `json:"waitSeconds,omitempty" range:"0..50" jsonschema:"first wait this long, or until all work has ended or some needs the user"`
	JobID       string `json:"jobId,omitempty" jsonschema:"give the result of this deckent_plan or deckent_start instead"`
}

type reviewInput struct {
	SprintID string `json:"sprintId,omitempty" jsonschema:"such as sprint-002; the latest by default"`
}

type explainInput struct {
	SprintID string `json:"sprintId,omitempty" jsonschema:"such as sprint-002; the latest by default"`
	Verbose  bool   `json:"verbose,omitempty" jsonschema:"include each task's prompt, runs and checks"`
}

type historyInput struct {
	Last int `json:"last,omitempty" range:"1.." jsonschema:"how many of the newest sprints; 5 by default"`
}

func (s *server) statusTools() []entry {
	return []entry{
		tool[statusInput]{
			name: "status", title: "Show progress", run: s.status,
			description: "Show the latest sprint's dashboard and every task that is not cleaned, with what waits for the user. Use waitSeconds rather than polling.",
		},
		tool[reviewInput]{
			name: "review", title: "Show a sprint's verdicts",
			description: "Give each task of a sprint its verdict (DONE, GO_WITH_TECH_DEBT or NO_GO) with the reasons. deckent_task_review has the diffs.",
			run:         func(c *call, in reviewInput) (any, error) { return summarized(c.brain().Explain(c.ctx, in.SprintID)) },
		},
		tool[explainInput]{
			name: "explain", title: "Explain a sprint",
			description: "Sum up a sprint from its records: its metrics, what became of each task, and why.",
			run: func(c *call, in explainInput) (any, error) {
				sprint, err := c.brain().Explain(c.ctx, in.SprintID)
				if in.Verbose {
					return sprint, err
				}
				return summarized(sprint, err)
			},
		},
		tool[noInput]{
			name: "retro", title: "Show the retrospective",
			description: "Give the latest sprint's retrospective, which is empty until one has finished.",
			run: func(c *call, _ noInput) (any, error) {
				text, err := c.memory().Retrospective()
				return named("content", text), err
			},
		},
		tool[historyInput]{
			name: "history", title: "List past sprints",
			description: "Sum up the newest finished sprints, oldest first.",
			run: func(c *call, in historyInput) (any, error) {
				logs, err := c.memory().History()
				return named("sprints", state.OrEmpty(logs[max(0, len(logs)-cmp.Or(in.Last, 5)):])), c.unlessPartial(len(logs), err)
			},
		},
	}
}

func (s *server) status(c *call, in statusInput) (any, error) {
	waiting, cancel := context.WithTimeout(c.ctx, time.Duration(in.WaitSeconds)*time.Second)
	defer cancel()
	if in.JobID != "" {
		return s.jobs.await(waiting, in.JobID)
	}
	for readAt := time.Now(); in.WaitSeconds > 0 && c.busy() && c.Store.AwaitChange(waiting, readAt) == nil; {
		readAt = time.Now()
	}
	status, err := c.brain().Status(c.ctx)
	if err != nil {
		return nil, err
	}
	views, err := c.List(c.ctx, false)
	result := struct {
		*brain.Status
		Problem    string            `json:"problem,omitempty"`
		Checkpoint *state.Checkpoint `json:"checkpoint,omitempty"`
		Tasks      []taskSummary     `json:"tasks"`
	}{Status: status, Checkpoint: waitingAt(status.Record), Tasks: summariesOf(views)}
	if status.Record != nil {
		result.Problem = status.Record.Problem
	}
	return result, err
}

// busy reports whether some work goes on, and none needs the user. It reads the store alone.
func (c *call) busy() bool {
	sprint, err := c.brain().Latest()
	if err != nil || waitingAt(sprint) != nil || c.Recover(c.ctx) != nil {
		return false
	}
	tasks, err := c.Store.LiveTasks()
	if err != nil || slices.ContainsFunc(tasks, func(t *state.Task) bool { return t.State == state.AwaitingInput }) {
		return false
	}
	return sprint != nil && sprint.Status.Running() || slices.ContainsFunc(tasks, func(t *state.Task) bool { return t.State.Active() })
}

func waitingAt(sprint *state.Sprint) *state.Checkpoint {
	if sprint == nil || sprint.Abandoned {
		return nil
	}
	if checkpoint := sprint.Undecided(); checkpoint != nil && checkpoint.Status == state.CheckpointPending {
		return checkpoint
	}
	return nil
}
