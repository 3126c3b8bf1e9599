// Package connect finds the forge behind a remote, and the user's login there.
package connect

import (
	"context"
	"errors"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/internal/git/remote"
	"github.com/git-deckent/git-deckent/state"
)

// Request says what to connect to.
type Request struct {
	Repo *gitops.Repo
	// Target is the branch on which work is to land, as in [state.Task.Target]. Empty means the current one.
	Target string
	// Remote is where branches are pushed. Empty means where git would push the target.
	Remote string
	// Kind is the setting forge.kind.
	Kind string
	// Notice gets what the user should know, such as a wait for a rate limit.
	Notice func(state.Message)
}

// Connection is the way to a repository's remotes and to its forge.
type Connection struct {
	// Base has the target, under the name BaseBranch. Head gets the pushes, and is Base or a fork of it.
	Base, Head remote.Remote
	BaseBranch string
	// Forge is nil if Base is on no known forge.
	Forge forge.Forge
	Place forge.Place
}

// Open connects. It first takes the forges' tokens out of this process's environment,
// so that no worker, check or hook that the process starts later gets them.
func Open(context.Context, Request) (*Connection, error) { return nil, errors.ErrUnsupported }
