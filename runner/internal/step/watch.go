package step

import (
	"context"
	"fmt"

	"github.com/git-deckent/git-deckent/internal/git/sharedgit"
	"github.com/git-deckent/git-deckent/runner/internal/wording"
)

// Stage is a part of a task's life, in the words of a warning.
type Stage string

// The stages in which the user's or an agent's commands run.
const (
	DuringSetup    Stage = "during set-up"
	DuringRun      Stage = "during the run"
	DuringChecks   Stage = "during the checks"
	DuringTeardown Stage = "during teardown"
)

// WatchGit notes git's configuration and hooks, and returns a function that warns
// of what has changed since. That undoes nothing, since it may have been the user.
func (s *Shell) WatchGit(ctx context.Context, stage Stage) (report func()) {
	if s.Launcher.IsRemote() { // nothing there can reach this repository
		return func() {}
	}
	// A stage that is cancelled may still have changed something.
	ctx = context.WithoutCancel(ctx)
	watch := sharedgit.Start(ctx, s.repo, s.home)
	return func() {
		changes := watch.Changes(ctx)
		if changes.Unreadable {
			s.Warn(fmt.Sprintf("git's configuration became unreadable %v; 'git config --list' says where", stage))
		}
		if len(changes.Keys) > 0 {
			s.Warn(fmt.Sprintf("git's configuration, which all worktrees share, changed %v: %s", stage, wording.SomeOf(changes.Keys, mostNames)))
		}
		if len(changes.Hooks) > 0 {
			s.Warn(fmt.Sprintf("git's hooks, which all worktrees share, changed %v: %s", stage, wording.SomeOf(changes.Hooks, mostNames)))
		}
	}
}

// mostNames is how many a warning has room for.
const mostNames = 20
