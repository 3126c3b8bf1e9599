package brain

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/brain/auditor"
	"github.com/git-deckent/git-deckent/runner/brain/directives"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// records gives the plan its number.
func (p *plan) records(number int, home string) (*state.Sprint, []*state.Task) {
	sprint := &state.Sprint{
		ID: state.SprintID(number), Number: number, Title: titleOf(p.document), Goal: p.document.Goal,
		Status: state.SprintPlanning, Phase: state.PhasePlan,
		PlanningMode: p.mode, Digest: p.document.Digest, Rules: p.document.Rules, Source: p.source, Home: home,
		Reasoning: p.reasoning, ContextLines: p.contextLines, PlanUsage: p.usage,
		ModelSettings: p.models, Executors: p.executors, Warnings: p.warnings,
	}
	renumber := func(ids []state.TaskID) (renumbered []state.TaskID) {
		for _, id := range ids {
			_, sequence := id.Numbers()
			renumbered = append(renumbered, state.NewTaskID(number, sequence))
		}
		return renumbered
	}
	tasks := make([]*state.Task, len(p.briefs))
	for i, brief := range p.briefs {
		brief.Dependencies = renumber(brief.Dependencies)
		brief.StackedOn = renumber(brief.StackedOn)
		tasks[i] = &state.Task{
			ID: state.NewTaskID(number, i+1), Brief: brief, SprintID: sprint.ID, State: p.state,
			BlockedBy: slices.Concat(brief.Dependencies, brief.StackedOn), Home: home,
		}
		tasks[i].Normalize()
		sprint.TaskIDs = append(sprint.TaskIDs, tasks[i].ID)
	}
	return sprint, tasks
}

// titleOf prefers the goal to a title that says nothing, as the template's does.
func titleOf(document *directives.Document) string {
	if slices.Contains([]string{"directives", "directives.md", "direktifler"}, strings.ToLower(document.Title)) {
		return document.Goal
	}
	return document.Title
}

// preview shows the chosen tasks of a plan under the number that it would get.
func (b *Brain) preview(ctx context.Context, p *plan, only []int) (*Sprint, error) {
	last, err := b.store.LastSprintNumber()
	if err != nil {
		return nil, err
	}
	sprint, tasks := p.records(max(last, b.files(b.runner.Home).LastSprintNumber())+1, b.runner.Home)
	return b.viewChosen(ctx, sprint, tasks, only)
}

// previewStored shows the chosen tasks of a plan that waits.
func (b *Brain) previewStored(ctx context.Context, sprint *state.Sprint, settings *config.Config, options PlanOptions) (*Sprint, error) {
	tasks, err := b.store.Tasks(sprint.TaskIDs)
	if err == nil {
		_, err = moveTo(options.Executor, settings, tasks)
	}
	if err != nil {
		return nil, err
	}
	return b.viewChosen(ctx, sprint, tasks, options.Only)
}

func (b *Brain) viewChosen(ctx context.Context, sprint *state.Sprint, tasks []*state.Task, only []int) (*Sprint, error) {
	tasks, err := chosen(tasks, only)
	if err != nil {
		return nil, err
	}
	for _, task := range tasks {
		unstack(task, tasks)
	}
	return b.view(ctx, sprint, tasks), nil
}

// storePlan stores a plan in place of the latest sprint, if that never started.
// The same plan again keeps its ids. The caller holds planLock.
func (b *Brain) storePlan(ctx context.Context, p *plan, latest *state.Sprint) (*state.Sprint, error) {
	if latest != nil && latest.Status == state.SprintPlanning {
		stored, err := b.store.Tasks(latest.TaskIDs)
		if err != nil {
			return nil, err
		}
		_, again := p.records(latest.Number, b.runner.Home)
		if b.waitsFor(latest, p.document) && slices.EqualFunc(stored, again, samePlanned) {
			return b.store.EditSprint(latest.ID, func(s *state.Sprint) {
				s.Source = p.source
				s.ModelSettings = p.models
				s.Executors = p.executors
				s.Warnings = p.warnings
			})
		}
		if err := b.dropPlan(latest, stored); err != nil {
			return nil, err
		}
	}

	number, err := b.store.NextSprintNumber(b.files(b.runner.Home).LastSprintNumber())
	if err != nil {
		return nil, err
	}
	// The sprint comes first and gets its digest last, so that a plan which was
	// cut short is found, and is never taken for whole.
	sprint, tasks := p.records(number, b.runner.Home)
	sprint.Digest = ""
	if err := b.store.CreateSprint(sprint); err != nil {
		return nil, err
	}
	for _, task := range tasks {
		if err := b.store.CreateTask(task); err != nil {
			return nil, err
		}
	}
	if err := auditor.Link(b.runner.Repo, b.store, b.runner.Home); err != nil {
		return nil, err
	}
	sprint, err = b.store.EditSprint(sprint.ID, func(s *state.Sprint) { s.Digest = p.document.Digest })
	if err != nil {
		return nil, err
	}
	return sprint, b.publish(ctx, sprint)
}

// waitsFor reports whether the sprint is a plan of these directives that has not started.
func (b *Brain) waitsFor(sprint *state.Sprint, document *directives.Document) bool {
	return sprint != nil && sprint.Status == state.SprintPlanning && sprint.Digest == document.Digest && sprint.Home == b.runner.Home
}

func samePlanned(a, b *state.Task) bool {
	return a.State == b.State && reflect.DeepEqual(a.Brief, b.Brief)
}

// dropPlan forgets a plan, except for tasks that someone has spawned by hand.
func (b *Brain) dropPlan(sprint *state.Sprint, tasks []*state.Task) error {
	var spawned []state.TaskID
	for _, task := range tasks {
		if task.Path != "" || len(task.Runs) > 0 {
			spawned = append(spawned, task.ID)
		} else if err := b.store.DeleteTask(task.ID); err != nil {
			return err
		}
	}
	if len(spawned) == 0 {
		return b.store.DeleteSprint(sprint.ID)
	}
	_, err := b.store.EditSprint(sprint.ID, func(s *state.Sprint) {
		s.Status = state.SprintComplete
		s.Phase = state.PhaseComplete
		s.TaskIDs = spawned
		s.Digest = ""
		s.Problem = "a newer plan replaced it"
		s.Abandoned = true
	})
	return err
}
