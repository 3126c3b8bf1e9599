package brain

import (
	"context"
	"time"

	"github.com/git-deckent/git-deckent/state"
)

// round is what one look at the tasks has found.
type round struct {
	tasks []*state.Task
	byID  map[state.TaskID]*state.Task
	moves map[state.TaskID]move
	// waitingAgents holds the agents that wait for their quota or the network.
	waitingAgents map[string]bool
	spent         state.Usage
	// lacksTokens is true if a run would start but for the token budget.
	lacksTokens bool
	// free counts the worker slots; open the tasks that are not over, and running and fixing some of those.
	free, open, running, fixing int
}

func (s *scheduler) readRound(ctx context.Context) (*round, error) {
	tasks, byID, err := s.brain.readTasks(ctx, s.sprint)
	current := &round{
		tasks: tasks, byID: byID, moves: map[state.TaskID]move{}, waitingAgents: map[string]bool{},
		spent: s.sprint.Usage(tasks), free: s.sprint.Settings.Active().MaxWorkers,
	}
	for _, task := range tasks {
		next := nextMove(task, s.sprint.Settings, s.since)
		launched, launching := s.launching[task.ID]
		if launching {
			next = watch
		}
		// A run from before the sprint was resumed may have had the settings that have been corrected since.
		if next == resume && lackedContainer(task) && !task.LastRun().StartedAt.Before(s.since) {
			return nil, errNoContainer(task, task.LastRun().Failure)
		}
		current.moves[task.ID] = next
		if next == watch {
			current.running++
		}
		if next == watch && task.State != state.AwaitingInput { // waiting for a human gives up the slot
			current.free--
		}
		last := task.LastRun()
		inLaterAttempt := next != leave && last != nil && last.Attempt > 1
		if next == fix || launched == fix || inLaterAttempt {
			current.fixing++
		}
		if until, err := waitUntil(task, s.since); err != nil {
			return nil, err
		} else if next == resume && time.Now().Before(until) {
			current.waitingAgents[last.Agent] = true
		}
	}
	return current, err
}
