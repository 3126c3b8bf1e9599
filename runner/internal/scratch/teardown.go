package scratch

import (
	"context"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// limitAfterStop is how long a teardown command may keep a user waiting who has asked to stop.
const limitAfterStop = 30 * time.Second

// teardownIn returns the function that undoes a set-up, or nil if there is nothing to run.
// A failure is only a warning, since it says nothing about the tree that was checked.
func teardownIn(ctx context.Context, shell *step.Shell, dir string, settings *config.Config) func() {
	commands := settings.WorktreeTeardown
	if len(commands) == 0 {
		return nil
	}
	return func() {
		limit := time.Duration(settings.CheckTimeout)
		if ctx.Err() != nil {
			limit = min(limit, limitAfterStop)
		}
		if err := shell.Teardown(context.WithoutCancel(ctx), dir, commands, limit); err != nil {
			shell.Warn(state.Say("what set-up started in the scratch checkout may still be running: %v", err).String())
		}
	}
}
