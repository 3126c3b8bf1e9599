package scratch

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/executor"
	"github.com/git-deckent/git-deckent/runner/internal/launch"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// answerLimit is how long a container has for a small command of ours, and for being deleted.
const answerLimit = time.Minute

// Container is a scratch checkout in a container of its own. It serves one tree, and takes no place in the pool.
type Container struct {
	*executor.Container
	// Shell runs commands in the container.
	Shell *step.Shell

	settings *config.Config
	commit   string
	// tearDown undoes the set-up. It is nil if none ran.
	tearDown func()
}

// OpenContainer makes a container with a checkout of the commit. The shell is one of this machine.
func OpenContainer(ctx context.Context, place executor.Place, commit string, settings *config.Config, shell *step.Shell) (*Container, error) {
	// Without the baseline, a check that looks only at what differs from it would find nothing, and pass.
	container, err := executor.OpenCheck(ctx, place, commit, shell.Baseline())
	if err != nil {
		return nil, err
	}
	return &Container{Container: container, Shell: shell.In(container), settings: settings, commit: commit}, nil
}

// SetUp runs the set-up commands. One that fails gives a [*state.Failure] of that kind.
func (c *Container) SetUp(ctx context.Context) error {
	commands := c.settings.Worktree.Setup
	if len(commands) == 0 {
		return nil
	}
	c.tearDown = teardownIn(ctx, c.Shell, executor.Dir, c.settings) // a set-up that fails may have started something too
	if err := c.Shell.Setup(ctx, executor.Dir, commands, time.Duration(c.settings.CheckTimeout)); err != nil {
		if lost := c.Confirm(ctx); lost != nil {
			return lost
		}
		return err
	}
	// The checks are about the commit's files as they are.
	return c.run(ctx, time.Duration(c.settings.CheckTimeout), "git", "-c", "core.hooksPath=/dev/null", "reset", "--quiet", "--hard", c.commit)
}

// Remove deletes a file of the checkout, if it is there.
func (c *Container) Remove(ctx context.Context, name string) error {
	return c.run(ctx, answerLimit, "sh", "-c", `rm -f -- "$1"`, "sh", name)
}

// Confirm fails unless the container still answers. A command that ends with its container looks like any other that fails.
func (c *Container) Confirm(ctx context.Context) error {
	return c.run(ctx, answerLimit, "sh", "-c", ":")
}

// run runs a command of our own. Its failure says nothing about the tree, so the container counts as lost.
func (c *Container) run(ctx context.Context, limit time.Duration, argv ...string) error {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	exit, err := c.Shell.Launcher.Run(limited, launch.Request{Purpose: launch.Check, Argv: argv, Dir: executor.Dir, Stderr: io.Discard})
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return c.lost(err)
	case !exit.OK():
		return c.lost(fmt.Errorf("%s ended with %s", argv[0], exit))
	}
	return nil
}

// lost prefers the engine's reason to the symptom.
func (c *Container) lost(symptom error) error {
	if err := c.Err(); err != nil {
		return err
	}
	return &state.Failure{Kind: state.FailureLost, Message: "the container of the checks stopped working: " + symptom.Error()}
}

// Release runs the teardown commands, and deletes the container.
func (c *Container) Release(ctx context.Context) {
	if c.tearDown != nil && c.Connected() {
		c.tearDown()
	}
	limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), answerLimit)
	defer cancel()
	_ = c.Close(limited) // it holds no work, and one that stays is deleted by the next command
}
