package brain

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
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
	logged map[state.TaskID]loggedDecision

	launches  sync.WaitGroup
	mu        sync.Mutex
	launching map[state.TaskID]move
	// launchErr is why a launch failed with nothing on record to say so. Going on would try it for ever.
	launchErr error
}

func newScheduler(b *Brain, sprint *state.Sprint) *scheduler {
	return &scheduler{
		brain: b, sprint: sprint, since: time.Now(),
		launching: map[state.TaskID]move{}, logged: map[state.TaskID]loggedDecision{},
	}
}

// step starts what can be started, and reports whether all is over.
func (s *scheduler) step(ctx context.Context) (done bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.launchErr != nil {
		return false, s.launchErr
	}
	current, err := s.readRound(ctx)
	if err != nil {
		return false, err
	}
	var ready []*state.Task
	for _, task := range current.tasks {
		decided, err := s.consider(current, task)
		if err != nil {
			return false, err
		}
		if decided == startNow {
			ready = append(ready, task)
		} else {
			s.log(task, current.moves[task.ID], decided)
		}
	}
	if current.lacksTokens && current.running == 0 { // those that run end or are stopped at their next step
		return false, s.outOfTokens(current)
	}
	if len(ready) > current.free {
		byUrgency(ready, current.tasks)
	}
	for i, task := range ready {
		next := current.moves[task.ID]
		if i >= current.free {
			s.log(task, next, waitForSlot)
			continue
		}
		s.log(task, next, startNow)
		s.launching[task.ID] = next
		s.launches.Go(func() {
			err := s.launch(context.WithoutCancel(ctx), task, next)
			s.mu.Lock()
			defer s.mu.Unlock()
			delete(s.launching, task.ID)
			s.launchErr = cmp.Or(s.launchErr, err)
		})
	}

	status := state.SprintActive
	phase := state.PhaseExecute
	if current.open > 0 && current.fixing == current.open {
		status = state.SprintFixing
		phase = state.PhaseFix
	}
	if phase != s.phase {
		s.phase = phase
		s.brain.recordPhase(s.sprint.ID, status, phase)
	}
	return current.open == 0, nil
}

// launch starts a run, or records why it could not. It fails if it can do neither, or if the executor is at fault.
func (s *scheduler) launch(ctx context.Context, task *state.Task, next move) error {
	r := s.brain.runner
	options := runner.RunOptions{Settings: s.sprint.Settings, Permissions: s.sprint.Permissions, Patient: true}
	now, err := s.brain.store.Sprint(s.sprint.ID)
	if err != nil {
		return err
	}
	options.Unattended = now.Unattended // the user may have switched the sprint over
	switch next {
	case spawn:
		_, err = r.Spawn(ctx, task.ID, options)
	case resume:
		_, err = r.Continue(ctx, task.ID, options)
	default:
		_, err = r.Fix(ctx, task.ID, fixModel(task, s.sprint.Settings), options)
	}
	slog.Debug("launch", "sprint", s.sprint.ID, "task", task.ID, "move", next, "error", err)
	switch failure := new(state.Failure); {
	case err == nil, errors.Is(err, state.ErrBusy):
		return nil
	case errors.As(err, &failure) && failure.Kind == state.FailureExecutor:
		return errNoContainer(task, err)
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
