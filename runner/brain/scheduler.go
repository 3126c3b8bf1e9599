package brain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// scheduler starts each run of a sprint as soon as it can go, with no waves.
type scheduler struct {
	brain  *Brain
	sprint *state.Sprint
	since  time.Time
	phase  state.Phase

	launches  sync.WaitGroup
	mu        sync.Mutex
	launching map[state.TaskID]move
	// recordErr is why a failed launch could not be put on record. Going on would try it for ever.
	recordErr error
}

func newScheduler(b *Brain, sprint *state.Sprint) *scheduler {
	return &scheduler{brain: b, sprint: sprint, since: time.Now(), launching: map[state.TaskID]move{}}
}

// round is what one look at the tasks has found.
type round struct {
	tasks []*state.Task
	byID  map[state.TaskID]*state.Task
	moves map[state.TaskID]move
	// resting holds the agents that wait for their quota or the network.
	resting map[string]bool
	spent   float64
	// free counts the worker slots; open the tasks that are not over, and fixing those being fixed.
	free, open, fixing int
}

// step starts what can be started, and reports whether all is over.
func (s *scheduler) step(ctx context.Context) (done bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.recordErr != nil {
		return false, s.recordErr
	}
	now, err := s.survey(ctx)
	if err != nil {
		return false, err
	}
	var ready []*state.Task
	for _, task := range now.tasks {
		if mayGo, err := s.consider(now, task); err != nil {
			return false, err
		} else if mayGo {
			ready = append(ready, task)
		}
	}
	if len(ready) > now.free {
		byUrgency(ready, now.tasks)
	}
	for _, task := range ready[:max(min(now.free, len(ready)), 0)] {
		next := now.moves[task.ID]
		s.launching[task.ID] = next
		s.launches.Go(func() {
			err := s.launch(context.WithoutCancel(ctx), task, next)
			s.mu.Lock()
			defer s.mu.Unlock()
			delete(s.launching, task.ID)
			s.recordErr = cmp.Or(s.recordErr, err)
		})
	}

	status := state.SprintActive
	phase := state.PhaseExecute
	if now.open > 0 && now.fixing == now.open {
		status = state.SprintFixing
		phase = state.PhaseFix
	}
	if phase != s.phase {
		s.phase = phase
		s.brain.recordPhase(s.sprint.ID, status, phase)
	}
	return now.open == 0, nil
}

func (s *scheduler) survey(ctx context.Context) (*round, error) {
	tasks, byID, err := s.brain.readTasks(ctx, s.sprint)
	now := &round{
		tasks: tasks, byID: byID, moves: map[state.TaskID]move{}, resting: map[string]bool{},
		spent: s.sprint.PlanUsage.CostUSD, free: s.sprint.Settings.Active().MaxWorkers,
	}
	for _, task := range tasks {
		next := nextMove(task, s.sprint.Settings, s.since)
		launched, launching := s.launching[task.ID]
		if launching {
			next = watch
		}
		now.moves[task.ID] = next
		now.spent = now.spent + task.Usage().CostUSD
		if next == watch && task.State != state.AwaitingInput { // waiting for a human gives up the slot
			now.free--
		}
		if last := task.LastRun(); next == fix || launched == fix || next != leave && last != nil && last.Attempt > 1 {
			now.fixing++
		}
		if until, err := waitUntil(task, s.since); err != nil {
			return nil, err
		} else if next == resume && time.Now().Before(until) {
			now.resting[task.LastRun().Agent] = true
		}
	}
	return now, err
}

// consider reports whether a task's next run may start. It keeps the record of
// one that may not saying why, and counts the task as open unless it is over.
func (s *scheduler) consider(now *round, task *state.Task) (mayGo bool, err error) {
	next := now.moves[task.ID]
	if next == leave {
		if !task.Passed() && !task.Final {
			now.open++                                                                       // its dependents have yet to hear of it
			err = s.giveUp(task, fmt.Sprintf("%s has claimed it", task.AssignedWorker), nil) // said of a waiting task only
		}
		return false, err
	}
	now.open++
	if next == watch {
		return false, nil
	}
	if next == spawn {
		if blocked, err := s.blocked(now, task); err != nil || blocked {
			return false, err
		}
	}
	if budget := s.sprint.Settings.Active().BudgetPerSprint; budget > 0 && now.spent >= budget {
		s.brain.alert(s.sprint.ID, state.AlertCritical, "the budget of $%.2f is spent, so no more runs start; raise budget_per_sprint, then type 'git deckent start --resume'", budget)
		return false, s.giveUp(task, "the sprint's budget is spent", nil)
	}
	if next == fix {
		if approved, err := s.brain.checkpoint(s.sprint, "fix"); err != nil || !approved {
			return false, err
		}
	}
	if len(now.resting) == 0 {
		return true, nil
	}
	agent, _ := runner.ChooseAgent(s.sprint.Settings, task.Agent)
	return !now.resting[agent], nil
}

// blocked reports whether a task that has not run must wait for others, or never can run.
func (s *scheduler) blocked(now *round, task *state.Task) (bool, error) {
	var waitsFor []state.TaskID
	for _, id := range slices.Concat(task.Dependencies, task.StackedOn) {
		switch other := now.byID[id]; {
		case other == nil || other.Passed():
		case !other.Final:
			waitsFor = append(waitsFor, id)
		case !slices.Contains(task.Dependencies, id): // only stacked on it, so it goes without
		case other.State == state.Todo:
			return true, s.giveUp(task, fmt.Sprintf("blocked: it depends on %s, which is blocked", id), []state.TaskID{id})
		default:
			return true, s.giveUp(task, fmt.Sprintf("blocked: it depends on %s, which failed", id), []state.TaskID{id})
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

// launch starts a run, or records why it could not. It fails only if it can do neither.
func (s *scheduler) launch(ctx context.Context, task *state.Task, next move) error {
	r := s.brain.runner
	options := runner.RunOptions{Settings: s.sprint.Settings, Permissions: s.sprint.Permissions, Patient: true}
	var err error
	switch next {
	case spawn:
		_, err = r.Spawn(ctx, task.ID, options)
	case resume:
		_, err = r.Continue(ctx, task.ID, options)
	default:
		_, err = r.Fix(ctx, task.ID, fixModel(task, s.sprint.Settings), options)
	}
	switch {
	case err == nil, errors.Is(err, state.ErrBusy):
		return nil
	case errors.Is(err, runner.ErrEdited):
		s.brain.alert(s.sprint.ID, state.AlertInfo, "task %s has been edited since its verdict, so it gets no fix; judge it with 'git deckent verify %[1]s'", task.ID)
	case !errors.Is(err, runner.ErrBlocked):
		s.brain.alert(s.sprint.ID, state.AlertWarning, "task %s could not be started: %v", task.ID, err)
	}
	_, recordErr := s.brain.store.EditTask(task.ID, func(t *state.Task) {
		t.Final = len(t.Runs) == len(task.Runs)
		if t.State.Waiting() && !errors.Is(err, runner.ErrBlocked) {
			t.State = state.Failed
			t.Problem = err.Error()
		}
	})
	return recordErr
}
