package brain

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// scheduler starts each task of a sprint as soon as it can run. It decides from
// the records alone, so a new one carries on where a dead one stopped.
type scheduler struct {
	brain  *Brain
	sprint *state.Sprint

	launches sync.WaitGroup
	mu       sync.Mutex
	// launching holds the tasks that are being started, and stuck those whose
	// dependencies cannot be combined.
	launching, stuck map[state.TaskID]bool
}

func newScheduler(b *Brain, sprint *state.Sprint) *scheduler {
	return &scheduler{brain: b, sprint: sprint, launching: map[state.TaskID]bool{}, stuck: map[state.TaskID]bool{}}
}

// run returns when no task is running or can be started.
func (s *scheduler) run(ctx context.Context) error {
	defer s.launches.Wait()
	for {
		readAt := time.Now()
		if s.brain.store.PauseRequested(s.sprint.ID) {
			return errPaused
		}
		busy, err := s.step(ctx)
		if err != nil || !busy {
			return err
		}
		if err := s.brain.store.AwaitChange(ctx, readAt); err != nil {
			return err
		}
	}
}

// step starts what can be started, and reports whether anything is under way.
func (s *scheduler) step(ctx context.Context) (busy bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	tasks, byID, err := s.brain.readTasks(ctx, s.sprint)
	if err != nil {
		return false, err
	}
	free := s.sprint.Settings.Active().MaxWorkers
	var ready []*state.Task
	for _, task := range tasks {
		switch {
		case task.State == state.AwaitingInput:
			busy = true // but it gives up its slot
		case s.launching[task.ID] || task.State.Active():
			busy, free = true, free-1
		case task.State == state.Todo && !s.stuck[task.ID]:
			blockers, problem := blockersOf(task, byID)
			if len(blockers) == 0 {
				ready = append(ready, task)
			} else if problem != task.Problem || !slices.Equal(blockers, task.BlockedBy) {
				busy = true // its own dependents have yet to hear of it
				_, err = s.brain.store.EditTask(task.ID, func(t *state.Task) {
					if t.State == state.Todo {
						t.BlockedBy, t.Problem = blockers, problem
					}
				})
			}
		}
		if err != nil {
			return false, err
		}
	}
	for _, task := range ready[:max(min(free, len(ready)), 0)] {
		s.launching[task.ID] = true
		s.launches.Go(func() { s.launch(context.WithoutCancel(ctx), task) })
	}
	return busy || len(ready) > 0, nil
}

// blockersOf returns the dependencies that a task waits for, and why that is a
// problem if one of them is not going to pass.
func blockersOf(task *state.Task, byID map[state.TaskID]*state.Task) (blockers []state.TaskID, problem string) {
	for _, id := range task.Dependencies {
		dependency := byID[id]
		if dependency == nil || dependency.Passed() {
			continue
		}
		blockers = append(blockers, id)
		if dependency.State == state.Todo && dependency.Problem != "" {
			problem = fmt.Sprintf("blocked: it depends on %s, which is blocked", id)
		} else if dependency.Status == state.StatusNoGo {
			problem = fmt.Sprintf("blocked: it depends on %s, which failed", id)
		}
	}
	return blockers, problem
}

func (s *scheduler) launch(ctx context.Context, task *state.Task) {
	_, err := s.brain.runner.Spawn(ctx, task.ID, runner.RunOptions{Settings: s.sprint.Settings})
	blocked := errors.Is(err, runner.ErrBlocked)
	if err != nil && !blocked && !errors.Is(err, state.ErrBusy) {
		_, err := s.brain.store.EditTask(task.ID, func(t *state.Task) {
			if t.State == state.Todo {
				t.State, t.Problem = state.Failed, err.Error()
			}
		})
		blocked = err != nil // at least do not try for ever
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.launching, task.ID)
	s.stuck[task.ID] = blocked
}

// readTasks reads a sprint's tasks in order, with true records.
func (b *Brain) readTasks(ctx context.Context, sprint *state.Sprint) ([]*state.Task, map[state.TaskID]*state.Task, error) {
	tasks, byID := make([]*state.Task, len(sprint.TaskIDs)), map[state.TaskID]*state.Task{}
	for i, id := range sprint.TaskIDs {
		task, err := b.runner.Task(ctx, id)
		if err != nil {
			return nil, nil, err
		}
		tasks[i], byID[id] = task, task
	}
	return tasks, byID, nil
}
