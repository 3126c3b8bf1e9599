package brain

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain/directives"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// planToRun returns the stored plan of the directives, cut down to the chosen
// tasks. If they could not run, it stores nothing. The caller holds planLock.
func (b *Brain) planToRun(ctx context.Context, document *directives.Document, settings *config.Config, options StartOptions, warned *warnings) (*state.Sprint, error) {
	sprint, err := b.upToDatePlan(ctx, document, settings, options, warned)
	if err != nil {
		return nil, err
	}
	all, err := b.store.Tasks(sprint.TaskIDs)
	if err != nil {
		return nil, err
	}
	moved, err := moveTo(options.Executor, settings, all)
	if err != nil {
		return nil, err
	}
	tasks, err := b.runnable(all, settings, options)
	for _, task := range moved {
		if err == nil {
			_, err = b.store.EditTask(task.ID, func(t *state.Task) { t.Executor = task.Executor })
		}
	}
	if err != nil || len(tasks) == len(all) {
		return sprint, err
	}
	sprint, err = b.store.EditSprint(sprint.ID, func(s *state.Sprint) {
		s.TaskIDs = nil
		s.Only = nil
		for _, task := range tasks {
			s.TaskIDs = append(s.TaskIDs, task.ID)
			s.Only = append(s.Only, task.Number)
		}
	})
	if err == nil {
		err = b.editTasks(sprint, func(task *state.Task) { unstack(task, tasks) })
	}
	for _, task := range all {
		if err == nil && !slices.Contains(tasks, task) {
			err = b.store.DeleteTask(task.ID)
		}
	}
	return sprint, err
}

// upToDatePlan returns the plan that waits, unless that is outdated. Then it makes a new one, or refuses if the caller named the old.
func (b *Brain) upToDatePlan(ctx context.Context, document *directives.Document, settings *config.Config, options StartOptions, warned *warnings) (*state.Sprint, error) {
	latest, err := b.latestIfIdle()
	if err != nil {
		return nil, err
	}
	if options.SprintID != "" {
		return latest, b.requireShownPlan(options.SprintID, latest, document, settings)
	}
	mode := options.Mode
	executor := options.Executor
	if b.waitsFor(latest, document) && slices.Contains([]string{"", "auto", latest.PlanningMode}, mode) {
		// A new mode is no reason to run a plan that nobody has seen, under other ids.
		why := b.whyOutdated(latest, document, nil)
		if why == "" && executor == "" {
			why = whyOtherExecutor(latest, settings)
		}
		if why == "" {
			if hasOtherModels(latest, settings) {
				warned.give(state.Say("%s keeps the models that it was planned with; the present mode's apply from the next plan", latest.ID))
			}
			return latest, nil
		}
		b.runner.Notice(state.Say("%s is planned again: %v", latest.ID, why))
		mode = cmp.Or(mode, latest.PlanningMode)
	}

	if executor == "" {
		executor = b.keptExecutor(latest)
	}

	if isWithoutText(document) {
		return nil, state.Refuse("the plan would have to be made again, and its source cannot be read from here").
			WithHint("repeat the 'git deckent plan' command that made it, and start without --mode")
	}
	plan, err := b.makePlan(ctx, document, settings, mode, executor, warned)
	b.recordPlanning(ctx, document, err)
	if err != nil {
		return nil, err
	}
	plan.source = b.sourceOf(options.File)
	_, tasks := plan.records(0, "")
	if _, err := b.runnable(tasks, settings, options); err != nil {
		return nil, err
	}
	return b.storePlan(ctx, plan, latest)
}

// runnable returns the chosen tasks, if their executors and agents are there and may be run.
func (b *Brain) runnable(tasks []*state.Task, settings *config.Config, options StartOptions) ([]*state.Task, error) {
	tasks, err := chosen(tasks, options.Only)
	if err != nil {
		return nil, err
	}
	for _, task := range tasks {
		if _, err := settings.ChooseExecutor(cmp.Or(task.Executor, config.LocalExecutor)); err != nil {
			return nil, err
		}
		if _, err := runner.AgentFor(settings, task.Agent, task.Executor); err != nil {
			return nil, err
		}
	}
	if len(settings.Executors) > 0 { // otherwise that was done before planning
		if err := b.checkPermissions(tasks, options.Permissions); err != nil {
			return nil, err
		}
	}
	return tasks, b.runner.RequireTrust(settings, b.runner.Home)
}

func (b *Brain) refuseRepeat(document *directives.Document, only []int) error {
	ids, err := b.store.SprintIDs()
	for _, id := range ids {
		sprint, err := b.store.Sprint(id)
		if errors.Is(err, errcode.Damaged) {
			return err // it may be the one that ran these directives
		}
		if err != nil || sprint.Digest != document.Digest || sprint.StartedAt.IsZero() {
			continue
		}
		if len(sprint.Only) == 0 || len(only) == 0 || slices.ContainsFunc(only, func(n int) bool { return slices.Contains(sprint.Only, n) }) {
			return state.Refuse("these directives have already run, as %s", id).
				WithHint("write the next sprint's, or run them again with 'git deckent start --again'")
		}
	}
	return err
}
