// Package scratch prepares the checkouts in which checks run, so that each sees
// one tree: no file and no process of an earlier one is left there.
package scratch

import (
	"context"
	"path/filepath"
	"sync"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner/internal/launch"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
	"github.com/git-deckent/git-deckent/worktree"
)

// Pool is where scratch checkouts come from, for one run.
type Pool struct {
	Repo     *gitops.Repo
	Store    *state.Store
	Settings *config.Config
	Launcher *launch.Launcher
}

// Checkout is a scratch checkout that this process holds.
type Checkout struct {
	*worktree.Scratch
	pool Pool
	// installs lists the installers' outputs that are in the checkout now, and may be used again.
	installs []*install
	// tearDown undoes the set-up of the tree that is in the checkout now. It is nil if none ran.
	tearDown func()

	stopWatching func()
	mu           sync.Mutex
	holder       holder
}

// holder is how to find the processes of whoever has the checkout, should it be killed.
type holder struct {
	Marker  string    `json:"marker"`
	Started []proc.ID `json:"started"`
}

// Take waits for a checkout in which to run checks or hooks.
func (p Pool) Take(ctx context.Context, root string) (*Checkout, error) {
	manager := worktree.NewManager(p.Repo, p.Store)
	take := manager.TakeScratch
	if p.Launcher.Sandbox != nil {
		take = manager.TakeSandboxedScratch
	}
	taken, err := take(ctx, root, p.Settings.MaxParallelChecks)
	if err != nil {
		return nil, err
	}
	return p.hold(taken), nil
}

// TakeForReading waits for a checkout that an agent is to read. It gets no set-up.
func (p Pool) TakeForReading(ctx context.Context, root string) (*Checkout, error) {
	taken, err := worktree.NewManager(p.Repo, p.Store).TakeReadingScratch(ctx, root, p.Settings.Active().MaxWorkers)
	if err != nil {
		return nil, err
	}
	return p.WithoutSetup().hold(taken), nil
}

// WithoutSetup returns a pool whose checkouts run no set-up command.
func (p Pool) WithoutSetup() Pool {
	bare := *p.Settings
	bare.Worktree.Setup = nil
	p.Settings = &bare
	return p
}

// hold ends what a holder that was killed has left running, and notes what this one starts.
func (p Pool) hold(taken *worktree.Scratch) *Checkout {
	c := &Checkout{Scratch: taken, pool: p, holder: holder{Marker: p.Launcher.Marker()}}
	if killed := state.Cached[holder](p.Store, c.holderName()); killed.Marker != "" {
		proc.EndOrphans(killed.Marker, killed.Started, launch.Grace)
	}
	p.Store.Cache(c.holderName(), c.holder)
	c.stopWatching = p.Launcher.Watch(func(id proc.ID) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.holder.Started = append(c.holder.Started, id)
		p.Store.Cache(c.holderName(), c.holder)
	})
	return c
}

func (c *Checkout) holderName() string { return "scratch/" + filepath.Base(c.Dir) }

// Load makes the checkout hold the commit, and sets it up in the shell. A set-up
// command that fails gives a [*state.Failure].
func (c *Checkout) Load(ctx context.Context, commit, home, source string, shell *step.Shell) error {
	c.vacate()
	return c.Scratch.Load(shell.WithHooks(ctx), commit, home, source, c.pool.Settings, func() error {
		c.tearDown = teardownIn(ctx, shell, c.Dir, c.pool.Settings) // a set-up that fails may have started something too
		return c.setUp(ctx, shell)
	})
}

// SkipSetup keeps later loads from running any set-up command.
func (c *Checkout) SkipSetup() { c.pool = c.pool.WithoutSetup() }

// Release ends what was started in the checkout, and lets another use it.
func (c *Checkout) Release() {
	c.vacate()
	c.stopWatching()
	c.pool.Store.Cache(c.holderName(), holder{})
	c.Scratch.Release()
}

// vacate ends the use of the checkout for one tree.
func (c *Checkout) vacate() {
	if c.tearDown != nil {
		c.tearDown()
		c.tearDown = nil
	}
	c.pool.Launcher.EndAll()
	for _, installed := range c.installs {
		installed.setAside()
	}
	c.installs = nil
}
