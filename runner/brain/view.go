package brain

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// Sprint is a sprint as front ends show it.
type Sprint struct {
	state.SprintInfo
	Title string         `json:"title,omitempty"`
	Goal  string         `json:"goal,omitempty"`
	Tasks []*runner.View `json:"tasks"`
	// Fixes shows each fix run as a task of its own. They cannot be acted on.
	Fixes        []*state.Task      `json:"fixes"`
	Workers      []string           `json:"workers"`
	PlanningMode string             `json:"planningMode"`
	Reasoning    string             `json:"reasoning,omitempty"`
	Target       string             `json:"target,omitempty"`
	Baseline     string             `json:"baseline,omitempty"`
	Problem      string             `json:"problem,omitempty"`
	Checkpoints  []state.Checkpoint `json:"checkpoints"`
	Combined     *state.Combined    `json:"combined,omitempty"`
	Failures     []string           `json:"failures"`
	Alerts       []state.Alert      `json:"alerts"`
	Metrics      *state.Metrics     `json:"metrics,omitempty"`
	StartedAt    time.Time          `json:"startedAt,omitzero"`
	CompletedAt  time.Time          `json:"completedAt,omitzero"`
	Abandoned    bool               `json:"abandoned,omitempty"`
	// DurationMs is how long it has worked so far.
	DurationMs int64 `json:"durationMs"`
	// Outdated means that it has not started, and that planning its file
	// now might give other tasks. WhyOutdated gives the reason.
	Outdated    bool   `json:"outdated,omitempty"`
	WhyOutdated string `json:"whyOutdated,omitempty"`
	// Warnings are those that planning and starting it gave.
	Warnings []string `json:"warnings,omitempty"`
	// SpentBudget names the setting that must be raised before resuming can start a run.
	SpentBudget string `json:"spentBudget,omitempty"`
	// Resumable is set for a plan that keeps the sprint before it from being resumed.
	Resumable *Resumable `json:"resumable,omitempty"`
}

// Passed reports whether the sprint is complete, and all of its tasks passed,
// alone and together.
func (s *Sprint) Passed() bool {
	return s.Status == state.SprintComplete && (s.Combined == nil || s.Combined.Problem == "") &&
		!slices.ContainsFunc(s.Tasks, func(task *runner.View) bool { return !task.Passed() })
}

// View looks at a sprint's tasks as they are now.
func (b *Brain) View(ctx context.Context, sprint *state.Sprint) (*Sprint, error) {
	tasks, err := b.store.Tasks(sprint.TaskIDs)
	if err != nil {
		return nil, err
	}
	view := b.view(ctx, sprint, tasks)
	view.SpentBudget = spentBudget(sprint, tasks)
	if sprint.Status == state.SprintPlanning {
		view.Resumable = b.Resumable()
		document, settings := b.readPlanInputs(sprint)
		view.WhyOutdated = b.whyOutdated(sprint, document, settings)
		view.Outdated = view.WhyOutdated != ""
		// This one is not stored, since it can end while the plan waits.
		var lasting warnings
		lasting.keep(b.resumableWarnings(false)...)
		view.Warnings = lasting.after(view.Warnings)
	}
	return view, nil
}

func (b *Brain) view(ctx context.Context, sprint *state.Sprint, tasks []*state.Task) *Sprint {
	sprint = b.Current(sprint, tasks)
	view := &Sprint{
		SprintInfo: infoOf(sprint), Title: sprint.Title, Tasks: b.runner.Views(ctx, tasks...), Fixes: []*state.Task{}, Workers: []string{},
		PlanningMode: sprint.PlanningMode, Reasoning: sprint.Reasoning, Target: sprint.Target, Baseline: sprint.Baseline, Problem: sprint.Problem,
		Checkpoints: state.OrEmpty(sprint.Checkpoints), Combined: sprint.Combined, Failures: state.OrEmpty(sprint.Failures),
		Alerts: state.OrEmpty(sprint.Alerts), Metrics: sprint.Metrics, StartedAt: sprint.StartedAt, CompletedAt: sprint.CompletedAt,
		Abandoned: sprint.Abandoned, Goal: sprint.Goal, DurationMs: currentMetrics(sprint, tasks).DurationMs, Warnings: sprint.Warnings,
	}
	for _, task := range tasks {
		if task.AssignedWorker != "" {
			view.Workers = append(view.Workers, task.AssignedWorker)
		}
		view.Fixes = append(view.Fixes, fixesOf(task)...)
	}
	return view
}

// fixesOf shows a task's later attempts, each by the last of its runs.
func fixesOf(task *state.Task) []*state.Task {
	var fixes []*state.Task
	// A resolution that got no container has the number of the attempt before it, and is no part of that.
	runs := slices.DeleteFunc(slices.Clone(task.Runs), func(run state.Run) bool { return task.Executor != "" && run.Undone && !run.HadWorker() })
	for i, run := range runs {
		if run.Attempt < 2 || i+1 < len(runs) && runs[i+1].Attempt == run.Attempt {
			continue
		}
		fix := &state.Task{
			ID: task.ID + "-fix", Brief: task.Brief, SprintID: task.SprintID, State: state.Review, Verdict: run.Verdict,
			AssignedWorker: task.AssignedWorker, Home: task.Home, Path: task.Path, Branch: task.Branch, Baseline: task.Baseline,
			Target: task.Target, Runs: []state.Run{run}, CreatedAt: run.StartedAt, UpdatedAt: task.UpdatedAt,
		}
		if run.Attempt > 2 {
			fix.ID += state.TaskID(strconv.Itoa(run.Attempt - 1))
		}
		fix.Title = "Fix: " + task.Title
		fix.Model = run.Asked
		fix.IsPriorityFix = true
		fix.FixForTaskID = task.ID
		if run.EndedAt.IsZero() {
			fix.State = task.State
		} else if run.Failure != nil {
			fix.State = state.Failed
		}
		fix.Normalize()
		fixes = append(fixes, fix)
	}
	return fixes
}

// Explain returns a sprint with its metrics, which for one that has not ended
// are those so far. The id may be a bare number, or empty for the latest sprint.
func (b *Brain) Explain(ctx context.Context, id string) (*Sprint, error) {
	if number, err := strconv.Atoi(id); err == nil {
		id = state.SprintID(number)
	}
	sprint, err := b.Latest()
	if id != "" {
		sprint, err = b.Sprint(id)
	}
	if err != nil {
		return nil, err
	} else if sprint == nil {
		return nil, state.Refuse("no sprint has been planned").Because(state.ErrNotFound).
			WithHint("start one with 'git deckent start'; 'git deckent history' shows the logs in .brain")
	}
	tasks, err := b.store.Tasks(sprint.TaskIDs)
	sprint.Metrics = new(currentMetrics(sprint, tasks))
	return b.view(ctx, sprint, tasks), err
}
