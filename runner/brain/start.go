package brain

import (
	"context"
	"fmt"
	"sync"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// StartOptions says what to run, and from where.
type StartOptions struct {
	// File, Mode and Executor are as in [PlanOptions].
	File, Mode, Executor string
	// SprintID, if set, names the plan that the user has seen. Nothing is planned
	// then, and the start is refused if that plan is outdated or has been replaced.
	SprintID string
	// Base, Target and WithChanges are as in [runner.Origin]. Base may also be a
	// sprint, for the work of its passing tasks.
	Base, Target string
	WithChanges  bool
	// Only lists the numbers of the tasks to run, with their dependencies.
	Only []int
	// Again runs directives that have run before.
	Again bool
	state.Permissions
	// Attended overrides the setting unattended.
	Attended bool
	// Preflight, if set, may refuse the sprint before anything is planned.
	Preflight func(context.Context, *runner.Runner) error
}

// Run starts a sprint and returns it when it is complete or paused. If ctx ends
// first, the sprint carries on.
func (b *Brain) Run(ctx context.Context, options StartOptions) (*Sprint, error) {
	sprint, err := b.Start(ctx, options)
	if err == nil {
		sprint, err = b.Follow(ctx, sprint.ID, func(*Status) {})
	}
	if err != nil {
		return nil, err
	}
	return b.View(ctx, sprint)
}

// Start plans the directives, unless a plan of them is waiting, and hands the
// sprint to a process of its own. It returns once that process has taken over.
// Without a file, it takes a waiting plan whatever that was made from.
// Starting a draft confirms it.
func (b *Brain) Start(ctx context.Context, options StartOptions) (*state.Sprint, error) {
	if err := b.runner.OutsideRun("start"); err != nil {
		return nil, err
	}
	settings, err := b.runner.Settings()
	if err != nil {
		return nil, err
	}
	options.Unattended = options.Unattended || settings.Unattended && !options.Attended
	if err := checkAskedExecutor(settings, options.Executor); err != nil {
		return nil, err
	}
	if len(settings.Executors) == 0 { // otherwise only the plan tells whether a task runs on this machine
		if err := b.runner.CheckPermissions(options.Permissions); err != nil {
			return nil, err
		}
	}
	latest, err := b.latestIfIdle()
	if err != nil {
		return nil, err
	}
	warned := &warnings{runner: b.runner}
	document, file, err := b.readToStart(options.File, latest, warned)
	if err != nil {
		return nil, err
	}
	options.File = file
	if !options.Again && !b.waitsFor(latest, document) { // a new plan of the same directives counts as --again
		if err := b.refuseRepeat(document, options.Only); err != nil {
			return nil, err
		}
	}
	start, warn, err := b.resolve(ctx, settings, options, warned)
	if err != nil {
		return nil, err
	}
	warn = sync.OnceFunc(warn)
	defer warn()
	root, err := b.runner.Ground(ctx, settings)
	if err == nil && options.Preflight != nil {
		err = options.Preflight(ctx, b.runner)
	}
	if err != nil {
		return nil, err
	}

	lock, err := b.store.Lock(ctx, planLock)
	if err != nil {
		return nil, err
	}
	defer lock.Release()
	b.CatchUp(ctx)
	sprint, err := b.planToRun(ctx, document, settings, options, warned)
	if err != nil {
		return nil, err
	}
	warned.give(b.resumableWarnings(true)...)
	if err := b.runner.Pin(ctx, sprint.ID, "baseline", start.Baseline); err != nil {
		return nil, err
	}
	if err := b.editTasks(sprint, func(t *state.Task) {
		confirm(t)
		if t.Path == "" {
			t.Onto = start.Baseline
			t.Target = start.Target
			t.Root = root
			t.Lineage.Inherited = start.Inherited
		}
	}); err != nil {
		return nil, err
	}
	warn()
	warned.keep(start.Notices...)
	sprint, err = b.store.EditSprint(sprint.ID, func(s *state.Sprint) {
		s.Warnings = warned.after(s.Warnings)
		s.Settings = settings
		s.Root = root
		s.Baseline = start.Baseline
		s.Target = start.Target
		s.Permissions = options.Permissions
	})
	if err != nil {
		return nil, err
	}
	b.tellWhatToExpect(sprint)
	return b.handOver(sprint)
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
