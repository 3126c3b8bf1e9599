package supervisor

import (
	"context"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/awake"
	"github.com/git-deckent/git-deckent/runner/internal/watchdog"
	"github.com/git-deckent/git-deckent/state"
)

const (
	// treeLimit is how long git has to say whether the worker has edited anything.
	treeLimit = 20 * time.Second
	// skipFile, in a run's folder, moves the guard's clock on by the duration that it holds.
	// It lets a test pass minutes without waiting for them.
	skipFile = "skip"
)

// guard watches a worker for as long as it runs. It flags one that seems stuck,
// and stops it if nobody is there to do so, or if the token budget is spent.
type guard struct {
	s    *supervisor
	stop context.CancelCauseFunc

	mu      sync.Mutex
	over    bool // the worker has ended, or is being stopped
	silence watchdog.Silence
	loop    watchdog.Loop
	rut     watchdog.Rut
	budget  budget
	flags   flags
}

// runGuarded runs the agent. If the guard stops it, the error says why, however the agent ended.
func (s *supervisor) runGuarded(ctx context.Context) error {
	ctx, stop := context.WithCancelCause(ctx)
	g := &guard{s: s, stop: stop}
	g.loop.Tree = func() string { return s.treeNow(ctx) }
	g.rut.Tree = g.loop.Tree
	s.guard.Store(g)
	var clock sync.WaitGroup
	clock.Go(func() { g.keepTime(ctx) })

	err := s.runAgent(ctx)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	stop(nil)
	clock.Wait()
	s.guard.Store(nil)
	g.end()
	if err == nil {
		s.warnIfUncounted()
	}
	return err
}

// treeNow returns the tree of the worker's files, or nothing if git cannot tell.
func (s *supervisor) treeNow(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, treeLimit)
	defer cancel()
	if box := s.container.Load(); box != nil && (box.isCatchingUp() || box.Collect(ctx) != nil) {
		return ""
	}
	checkout, err := s.repo.CheckoutAt(s.task.Dir())
	if err != nil {
		return ""
	}
	snapshot, err := checkout.Snapshot(ctx)
	if err != nil {
		return ""
	}
	return snapshot.Tree
}

func (g *guard) keepTime(ctx context.Context) {
	skipPath := g.s.store.RunPath(g.s.job.RunID, skipFile)
	for passed := range awake.Ticks(ctx) {
		text, _ := os.ReadFile(skipPath)
		skipped, err := time.ParseDuration(strings.TrimSpace(string(text)))
		g.pass(passed + skipped)
		if err == nil {
			_ = os.Remove(skipPath)
		}
	}
}

func (g *guard) pass(passed time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	stands := g.s.clockStands()
	if g.s.heard.Swap(false) || stands {
		g.silence.Break()
	}
	if !stands {
		g.silence.Pass(passed)
		g.budget.pass(passed)
	}
	g.act()
}

// see takes an event of the worker's. It returns only once it has looked at the
// files, so that an agent that waits for our reply cannot edit them meanwhile.
func (g *guard) see(kind state.EventType, event state.EventParams) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.over {
		return
	}
	g.silence.See(kind, event)
	g.loop.See(kind, event)
	g.rut.See(kind, event)
	g.budget.see(kind, event, g.s.isOverBudget)
	g.act()
}

func (g *guard) act() {
	if g.over {
		return
	}
	g.show(flagsFor(&g.silence, &g.loop, &g.rut))
	if failure := g.reasonToStop(); failure != nil {
		g.over = true
		g.stop(failure)
	}
}

func (g *guard) reasonToStop() *state.Failure {
	job := g.s.job
	switch looping := g.loop.Found(); {
	case g.budget.overrun():
		return budgetFailure(job)
	case !job.Unattended:
		return nil
	case looping != nil:
		return loopFailure(job, looping)
	case g.rut.Found() != nil:
		return rutFailure(job, g.rut.Found())
	case job.Program.Protocol == "command":
		return nil // the worker is itself a command that is running, and may print nothing until it ends
	case g.silence.Hopeless():
		return silenceFailure(job, g.silence.RateLimit())
	}
	return nil
}

func (g *guard) end() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.over = true
	g.show(flags{})
}
