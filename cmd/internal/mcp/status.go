package mcp

import (
	"cmp"
	"context"
	"time"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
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
			run: func(c *call, in reviewInput) (any, error) {
				return summarized(ops.ExplainSprint(c.ctx, c.caller, in.SprintID))
			},
		},
		tool[explainInput]{
			name: "explain", title: "Explain a sprint",
			description: "Sum up a sprint from its records: its metrics, what became of each task, and why.",
			run: func(c *call, in explainInput) (any, error) {
				sprint, err := ops.ExplainSprint(c.ctx, c.caller, in.SprintID)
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
				text, err := ops.ReadRetrospective(c.ctx, c.caller)
				return named("content", text), err
			},
		},
		tool[historyInput]{
			name: "history", title: "List past sprints",
			description: "Sum up the newest finished sprints, oldest first.",
			run: func(c *call, in historyInput) (any, error) {
				logs, err := ops.History(c.ctx, c.caller, cmp.Or(in.Last, 5))
				return named("sprints", logs), err
			},
		},
	}
}

func (s *server) status(c *call, in statusInput) (any, error) {
	atMost := time.Duration(in.WaitSeconds) * time.Second
	if in.JobID != "" {
		waiting, cancel := context.WithTimeout(c.ctx, atMost)
		defer cancel()
		return s.jobs.await(waiting, in.JobID)
	}
	if err := ops.AwaitQuiet(c.ctx, c.caller, atMost); err != nil {
		return nil, err
	}
	status, err := ops.GetStatus(c.ctx, c.caller)
	if err != nil {
		return nil, err
	}
	result := struct {
		*ops.Status
		Problem string        `json:"problem,omitempty"`
		Tasks   []taskSummary `json:"tasks"`
	}{Status: status, Tasks: summariesOf(status.LiveTasks)}
	if status.Record != nil {
		result.Problem = status.Record.Problem
	}
	return result, nil
}
