package brain

import (
	"fmt"
	"log/slog"
	"slices"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// decision is what the scheduler does about a task's next move in one round.
type decision string

const (
	startNow        decision = "start"
	isOver          decision = "nothing left to run"
	isRunning       decision = "running"
	isBlocked       decision = "blocked by another task"
	overBudget      decision = "the budget is spent"
	waitForApproval decision = "wait for the fix checkpoint"
	waitForAgent    decision = "wait for the agent's quota or the network"
	waitForSlot     decision = "wait for a free slot"
)

// consider decides whether a task's next run may start. If it may not, the task's
// record says why. The task counts as open unless it is over.
func (s *scheduler) consider(current *round, task *state.Task) (decision, error) {
	next := current.moves[task.ID]
	if next == leave && (task.Passed() || task.Final) {
		return isOver, nil
	}
	current.open++
	switch next {
	case leave:
		// It stays open for this round, so that its dependents see it given up in the next.
		// Only a waiting task is given the reason, and that can only be one that is claimed.
		return isOver, s.giveUp(task, fmt.Sprintf("%s has claimed it", task.AssignedWorker), nil)
	case watch:
		return isRunning, nil
	case spawn:
		blocked, err := s.recordBlockers(current, task)
		if err != nil || blocked {
			return isBlocked, err
		}
	}
	if budget := s.sprint.Settings.Active().BudgetPerSprint; budget > 0 && current.spent.CostUSD >= budget {
		s.brain.alert(s.sprint.ID, state.AlertCritical,
			"the budget of $%.2f is spent, so no more runs start; raise it with 'git deckent config set modes.%s.budget_per_sprint DOLLARS', then type 'git deckent start --resume'",
			budget, s.sprint.Settings.Mode)
		return overBudget, s.giveUp(task, "the sprint's budget is spent", nil)
	}
	if budget := s.sprint.Settings.TokenBudget; budget > 0 && current.spent.Tokens() >= int64(budget) {
		current.lacksTokens = true
		return overBudget, nil
	}
	if next == fix {
		approved, err := s.brain.checkpoint(s.sprint, "fix")
		if err != nil || !approved {
			return waitForApproval, err
		}
	}
	if len(current.waitingAgents) > 0 {
		agent, _ := runner.AgentFor(s.sprint.Settings, task.Agent, task.Executor)
		if current.waitingAgents[agent] {
			return waitForAgent, nil
		}
	}
	return startNow, nil
}

// outOfTokens is why the sprint pauses. The budget that it proposes leaves as much again as has been used.
func (s *scheduler) outOfTokens(current *round) error {
	used := current.spent.Tokens()
	return state.Refuse("the token_budget of %d is spent, with %d tokens used; raise it, as in 'git deckent config set token_budget %d', then type 'git deckent start --resume'",
		s.sprint.Settings.TokenBudget, used, 2*used)
}

// log reports a decision, unless it repeats the last one about the task. There are several rounds a second.
func (s *scheduler) log(task *state.Task, next move, decided decision) {
	entry := loggedDecision{next, decided}
	if s.logged[task.ID] == entry {
		return
	}
	s.logged[task.ID] = entry
	slog.Debug("schedule", "sprint", s.sprint.ID, "task", task.ID, "state", task.State, "move", next, "decision", decided)
}

type loggedDecision struct {
	next    move
	decided decision
}

// recordBlockers notes which tasks a task that has not run is waiting for, and
// reports whether it is blocked. It gives up on one that can never run.
func (s *scheduler) recordBlockers(current *round, task *state.Task) (bool, error) {
	var waitsFor []state.TaskID
	for _, id := range slices.Concat(task.Dependencies, task.StackedOn) {
		switch other := current.byID[id]; {
		case other == nil || other.Passed():
		case !other.Final:
			waitsFor = append(waitsFor, id)
		case !slices.Contains(task.Dependencies, id): // only stacked on it, so it goes without
		default:
			return true, s.giveUp(task, whyBlockedBy(other), []state.TaskID{id})
		}
	}
	var err error
	if !slices.Equal(waitsFor, task.BlockedBy) || task.Problem != "" {
		_, err = s.brain.store.EditTask(task.ID, func(t *state.Task) {
			if t.State == state.Todo {
				t.BlockedBy = waitsFor
				t.Problem = ""
			}
		})
	}
	return len(waitsFor) > 0, err
}

// giveUp records that the sprint will not run the task again, unless the user
// has done something about it meanwhile.
func (s *scheduler) giveUp(task *state.Task, why string, blockedBy []state.TaskID) error {
	_, err := s.brain.store.EditTask(task.ID, func(t *state.Task) {
		if t.State != task.State || len(t.Runs) != len(task.Runs) {
			return
		}
		t.Final = true
		if why != "" && t.State.Waiting() {
			t.Problem = why
			t.BlockedBy = blockedBy
		}
	})
	return err
}
