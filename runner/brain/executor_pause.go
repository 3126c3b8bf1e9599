package brain

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/git-deckent/git-deckent/runner/internal/executor"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// lackedContainer reports whether the task's last run ended because no container could be had.
func lackedContainer(task *state.Task) bool {
	last := task.LastRun()
	hasFailed := slices.Contains([]state.State{state.Paused, state.Failed, state.WorktreeFailed}, task.State)
	return hasFailed && last != nil && last.Failure != nil && last.Failure.Kind == state.FailureExecutor
}

// errNoContainer is why a sprint pauses. What kept one task from its container would fail all the others.
func errNoContainer(task *state.Task, cause error) error {
	return fmt.Errorf("task %s: %w; then go on with 'git deckent start --resume'", task.ID, cause)
}

// renewedExecutors returns the executors with which a resumed sprint goes on. Its frozen ones give
// way to today's, so that a corrected image or a larger memory takes effect. Those need trust.
func (b *Brain) renewedExecutors(sprint *state.Sprint, tasks []*state.Task, now *config.Config) (map[string]config.Executor, error) {
	renewed := maps.Clone(sprint.Settings.Executors)
	for _, name := range executor.NamesOf(tasks) {
		frozen, wasThere := renewed[name]
		today, isThere := now.Executors[name]
		if !wasThere || !isThere || reflect.DeepEqual(today, frozen) {
			continue
		}
		if _, err := now.ChooseExecutor(name); err != nil {
			return nil, err
		}
		if err := b.runner.RequireTrust(now, sprint.Home); err != nil {
			return nil, err
		}
		renewed[name] = today
	}
	return renewed, nil
}
