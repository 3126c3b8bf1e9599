package brain

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain/directives"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// StartOptions says what to run, and from where.
type StartOptions struct {
	// File replaces the working tree's DirectivesFile.
	File string
	// Base, Target and WithChanges are as in [runner.Origin].
	Base, Target string
	WithChanges  bool
	// Again runs directives that have run before.
	Again bool
}

// Start plans the directives, unless a plan of them is waiting, and hands the
// sprint to a process of its own. It returns once that process has taken over.
func (b *Brain) Start(ctx context.Context, options StartOptions) (*state.Sprint, error) {
	if err := b.runner.OutsideRun("start"); err != nil {
		return nil, err
	}
	settings, err := b.runner.Settings()
	if err != nil {
		return nil, err
	}
	if _, err := b.idle(); err != nil {
		return nil, err
	}
	document, err := b.readDirectives(options.File)
	if err != nil {
		return nil, err
	}
	if !options.Again {
		if err := b.refuseRepeat(document); err != nil {
			return nil, err
		}
	}
	plan, err := structuredPlan(document, settings)
	if err != nil {
		return nil, err
	}
	start, warn, err := b.runner.Resolve(ctx, settings, runner.Origin{Base: options.Base, Target: options.Target, WithChanges: options.WithChanges})
	if err != nil {
		return nil, err
	}
	defer warn()
	root, err := b.runner.Ground(ctx, settings)
	if err != nil {
		return nil, err
	}
	if err := checkAgents(settings, plan.briefs); err != nil {
		return nil, err
	}
	if err := b.runner.RequireTrust(settings, b.runner.Home); err != nil {
		return nil, err
	}

	lock, err := b.store.Lock(ctx, planLock)
	if err != nil {
		return nil, err
	}
	defer lock.Release()
	sprint, err := b.idle()
	if err == nil && !b.waitsFor(sprint, document) {
		sprint, err = b.storePlan(plan, sprint)
	}
	if err != nil {
		return nil, err
	}

	pin := gitops.RefUpdate{Name: "refs/deckent/sprints/" + sprint.ID + "/baseline", New: start.Baseline}
	if err := b.runner.Repo.UpdateRefs(ctx, "deckent: start", pin); err != nil {
		return nil, err
	}
	for _, id := range sprint.TaskIDs {
		if _, err := b.store.EditTask(id, func(t *state.Task) {
			if t.Path == "" {
				t.Onto, t.Target, t.Root, t.Lineage.Inherited = start.Baseline, start.Target, root, start.Inherited
			}
		}); err != nil {
			return nil, err
		}
	}
	if _, err := b.store.EditSprint(sprint.ID, func(s *state.Sprint) {
		s.Settings, s.Root, s.Baseline, s.Target = settings, root, start.Baseline, start.Target
	}); err != nil {
		return nil, err
	}
	return b.handOver(sprint)
}

func checkAgents(settings *config.Config, briefs []state.Brief) error {
	for _, brief := range briefs {
		if _, err := runner.InstalledAgent(settings, brief.Agent); err != nil {
			return err
		}
	}
	return nil
}

func (b *Brain) refuseRepeat(document *directives.Document) error {
	if latest, err := b.store.LatestSprint(); err != nil || b.waitsFor(latest, document) {
		return err // planning them again was asking for it
	}
	ids, err := b.store.SprintIDs()
	for _, id := range ids {
		if sprint, err := b.store.Sprint(id); err == nil && sprint.Digest == document.Digest && !sprint.StartedAt.IsZero() {
			return state.Refuse("these directives have already run, as %s", id).
				WithHint("write the next sprint's, or run them again with 'git deckent start --again'")
		}
	}
	return err
}

func (b *Brain) handOver(sprint *state.Sprint) (*state.Sprint, error) {
	if err := b.store.RequestPause(sprint.ID, false); err != nil {
		return nil, err
	}
	if err := b.runner.Detach(sprint.Home, b.store.Path("sprints", sprint.ID+".log"), "sprint", sprint.ID); err != nil {
		return nil, fmt.Errorf("start the process of %s: %w", sprint.ID, err)
	}
	return b.store.Sprint(sprint.ID)
}

// unfinished returns the sprint that is running or paused.
func (b *Brain) unfinished() (*state.Sprint, error) {
	sprint, err := b.Latest()
	if err == nil && (sprint == nil || sprint.Status == state.SprintPlanning || sprint.Status == state.SprintComplete) {
		err = state.Refuse("no sprint is running or paused").Because(state.ErrNotFound).WithHint("start one with 'git deckent start'")
	}
	return sprint, err
}

// Resume returns the running sprint, or revives a paused or dead one. No
// finished work is repeated.
func (b *Brain) Resume(ctx context.Context) (*state.Sprint, error) {
	if err := b.runner.OutsideRun("start"); err != nil {
		return nil, err
	}
	lock, err := b.store.Lock(ctx, planLock)
	if err != nil {
		return nil, err
	}
	defer lock.Release()
	sprint, err := b.unfinished()
	if err != nil {
		return nil, err
	}
	if sprint.Status.Running() {
		return sprint, b.store.RequestPause(sprint.ID, false)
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
	sprint, err := b.unfinished()
	if err != nil {
		return nil, err
	}
	if err := b.Pause(sprint.ID); err != nil {
		return nil, err
	}
	lock, err := b.store.Lock(ctx, state.SprintLock) // its process has let go
	if err != nil {
		return nil, err
	}
	defer lock.Release()
	for _, id := range sprint.TaskIDs {
		if _, err := b.runner.Kill(ctx, id); err != nil && !errors.Is(err, runner.ErrNotRunning) {
			return nil, err
		}
	}
	return b.store.EditSprint(sprint.ID, func(s *state.Sprint) {
		s.Status, s.Phase, s.Problem, s.CompletedAt = state.SprintComplete, state.PhaseComplete, "it was abandoned", time.Now().UTC()
	})
}
