// Package brain runs a sprint: it plans tasks from the directives, and has a
// process of its own start each when its dependencies have passed.
package brain

import (
	"context"
	"errors"
	"time"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// Brain plans and runs the sprints of one repository, one at a time.
type Brain struct {
	runner *runner.Runner
	store  *state.Store
}

// New returns the brain of the runner's repository.
func New(r *runner.Runner) *Brain { return &Brain{runner: r, store: r.Store} }

// Sprint is a sprint as front ends show it.
type Sprint struct {
	state.SprintInfo
	Title        string         `json:"title,omitempty"`
	Tasks        []*runner.View `json:"tasks"`
	Workers      []string       `json:"workers"`
	PlanningMode string         `json:"planningMode"`
	Target       string         `json:"target,omitempty"`
	Baseline     string         `json:"baseline,omitempty"`
	Problem      string         `json:"problem,omitempty"`
	StartedAt    time.Time      `json:"startedAt,omitzero"`
	CompletedAt  time.Time      `json:"completedAt,omitzero"`
}

// Passed reports whether the sprint is complete and all of its tasks passed.
func (s *Sprint) Passed() bool {
	for _, task := range s.Tasks {
		if !task.Passed() {
			return false
		}
	}
	return s.Status == state.SprintComplete
}

// View looks at a sprint's tasks as they are now.
func (b *Brain) View(ctx context.Context, sprint *state.Sprint) (*Sprint, error) {
	tasks, err := b.store.Tasks(sprint.TaskIDs)
	if err != nil {
		return nil, err
	}
	return b.view(ctx, sprint, tasks), nil
}

func (b *Brain) view(ctx context.Context, sprint *state.Sprint, tasks []*state.Task) *Sprint {
	view := &Sprint{
		SprintInfo: infoOf(sprint), Title: sprint.Title, Tasks: b.runner.Views(ctx, tasks...), Workers: []string{},
		PlanningMode: sprint.PlanningMode, Target: sprint.Target, Baseline: sprint.Baseline, Problem: sprint.Problem,
		StartedAt: sprint.StartedAt, CompletedAt: sprint.CompletedAt,
	}
	for _, task := range tasks {
		if task.AssignedWorker != "" {
			view.Workers = append(view.Workers, task.AssignedWorker)
		}
	}
	return view
}

func infoOf(sprint *state.Sprint) state.SprintInfo {
	return state.SprintInfo{ID: sprint.ID, Number: sprint.Number, Phase: sprint.Phase, Status: sprint.Status}
}

// Latest returns the newest sprint, or nil if there is none.
func (b *Brain) Latest() (*state.Sprint, error) {
	sprint, err := b.store.LatestSprint()
	if err != nil || sprint == nil {
		return nil, err
	}
	return b.truthOf(sprint)
}

// Sprint reads a sprint, and records it as paused if its process has died.
func (b *Brain) Sprint(id string) (*state.Sprint, error) {
	sprint, err := b.store.Sprint(id)
	if err != nil {
		return nil, err
	}
	return b.truthOf(sprint)
}

func (b *Brain) truthOf(sprint *state.Sprint) (*state.Sprint, error) {
	if !sprint.Status.Running() || b.store.Held(state.SprintLock) {
		return sprint, nil
	}
	lock, err := b.store.TryLock(state.SprintLock, 200*time.Millisecond)
	if errors.Is(err, state.ErrBusy) {
		return b.store.Sprint(sprint.ID)
	} else if err != nil {
		return nil, err
	}
	defer lock.Release()
	return b.store.EditSprint(sprint.ID, func(s *state.Sprint) {
		if s.Status.Running() {
			s.Status, s.Problem = state.SprintPaused, "its process died"
		}
	})
}

// idle refuses while the latest sprint is running or paused, and returns it otherwise.
func (b *Brain) idle() (*state.Sprint, error) {
	latest, err := b.Latest()
	switch {
	case err != nil || latest == nil:
		return nil, err
	case latest.Status.Running():
		return nil, state.Refuse("%s is already running", latest.ID).Because(state.ErrBusy).
			WithHint("follow it with 'git deckent start --resume', or give it up with 'git deckent start --abandon'")
	case latest.Status == state.SprintPaused:
		return nil, state.Refuse("%s is paused", latest.ID).Because(state.ErrBusy).
			WithHint("go on with 'git deckent start --resume', or give it up with 'git deckent start --abandon'")
	}
	return latest, nil
}
