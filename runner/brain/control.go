package brain

import (
	"context"
	"errors"
	"slices"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

var errNoSprint = state.Refuse("no sprint is running or paused").Because(state.ErrNotFound).WithHint("start one with 'git deckent start'")

// Resume returns the running sprint, or revives one that is paused or dead. A
// complete one is revived if [WhyResume] gives a reason. No finished work is repeated.
func (b *Brain) Resume(ctx context.Context) (*state.Sprint, error) {
	if err := b.runner.OutsideRun("start"); err != nil {
		return nil, err
	}
	lock, err := b.store.Lock(ctx, planLock)
	if err != nil {
		return nil, err
	}
	defer lock.Release()
	sprint, err := b.Latest()
	switch {
	case err != nil:
		return nil, err
	case sprint == nil, sprint.Settings == nil, sprint.Abandoned:
		return nil, errNoSprint
	case sprint.Status.Running():
		return sprint, b.store.RequestPause(sprint.ID, false)
	}
	tasks, _, err := b.readTasks(ctx, sprint)
	if err != nil {
		return nil, err
	}
	if WhyResume(sprint, tasks) == "" {
		return sprint, nil
	}

	now, loadErr := config.Load(sprint.Home)
	var executors map[string]config.Executor
	if loadErr == nil {
		executors, err = b.renewedExecutors(sprint, tasks, now)
	} else if slices.ContainsFunc(tasks, lackedContainer) {
		err = loadErr // the correction that the sprint waits for cannot be read
	}
	if err != nil {
		return nil, err
	}
	_, err = b.store.EditSprint(sprint.ID, func(s *state.Sprint) {
		if loadErr == nil {
			renewBudgets(s.Settings, now)
			s.Settings.Executors = executors
		}
		s.ActiveMs = durationOf(s, tasks)
		s.Trees = nil
		// The new process raises again what still holds.
		s.Alerts = slices.DeleteFunc(s.Alerts, func(alert state.Alert) bool { return alert.Source == fromBrain })
	})
	if err != nil {
		return nil, err
	}
	return b.handOver(sprint)
}

// Pause lets the sprint's running workers finish, and starts no more.
func (b *Brain) Pause(id string) error { return b.store.RequestPause(id, true) }

// Abandon gives up the running or paused sprint. Its workers are stopped, and
// their work so far is kept.
func (b *Brain) Abandon(ctx context.Context) (*state.Sprint, error) {
	if err := b.runner.OutsideRun("start"); err != nil {
		return nil, err
	}
	sprint, err := b.Latest()
	if err != nil {
		return nil, err
	} else if sprint == nil || sprint.Status == state.SprintPlanning || sprint.Status == state.SprintComplete {
		return nil, errNoSprint
	}
	if err := b.Pause(sprint.ID); err != nil {
		return nil, err
	}
	lock, err := b.store.Lock(ctx, state.SprintLock) // waits for its process to end
	if err != nil {
		return nil, err
	}
	defer lock.Release()
	for _, id := range sprint.TaskIDs {
		if _, err := b.runner.Kill(ctx, id); err != nil && !errors.Is(err, runner.ErrNotRunning) {
			return nil, err
		}
	}
	b.undoFailedResolutions(ctx, sprint)
	sprint, err = b.store.EditSprint(sprint.ID, func(s *state.Sprint) {
		if s.Status != state.SprintComplete {
			markComplete(s)
			s.Abandoned = true
			s.Problem = "it was abandoned"
		}
	})
	if err != nil {
		return nil, err
	}
	if sprint.Abandoned && sprint.Verdicts != nil {
		b.optionalStep(sprint.ID, "writing the sprint log", func() error { return b.amendAbandoned(ctx, sprint) })
	}
	return sprint, b.publish(ctx, sprint)
}
