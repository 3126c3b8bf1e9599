// Package connect finds the forge behind a remote, and the user's login there.
package connect

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/internal/forge/gitea"
	"github.com/git-deckent/git-deckent/internal/forge/github"
	"github.com/git-deckent/git-deckent/internal/forge/transport"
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

	target  string
	tracked bool
}

// Open connects. It first takes the forges' tokens out of this process's environment,
// so that no worker, check or hook that the process starts later gets them.
func Open(ctx context.Context, request Request) (*Connection, error) {
	tokens := takeTokens()
	if request.Notice == nil {
		request.Notice = func(state.Message) {}
	}
	connection, err := findRemotes(ctx, request)
	if err != nil {
		return nil, err
	}
	connection.Base.Tokens = tokens
	connection.Head.Tokens = tokens

	base := findAddress(ctx, connection.Base.URL)
	found, err := findSite(ctx, base, request)
	if err != nil {
		return nil, err
	} else if found == nil {
		return connection, nil
	}
	head := findAddress(ctx, connection.Head.URL)
	if head.hostname != base.hostname {
		return nil, state.Refuse("the remote %s is not on %s, so no pull request there can come from it", connection.Head.Name, base.hostname).
			WithHint("name a remote on that host with --remote NAME")
	}
	connection.Place = forge.Place{API: found.api.String(), Base: base.name, Head: head.name}

	login, err := found.findLogin(ctx, connection.Base)
	if err != nil {
		return nil, err
	}
	client := &http.Client{Transport: transport.New(found.api, login, request.Notice)}
	if found.isGitHub {
		connection.Forge, err = github.New(client, connection.Place)
	} else {
		connection.Forge, err = gitea.New(client, connection.Place)
	}
	return connection, err
}

// RequireUpstream refuses a target that follows no remote branch: a merge there would never reach it.
func (c *Connection) RequireUpstream() error {
	if c.tracked {
		return nil
	}
	return state.Refuse("the target %s follows no remote branch, so it is not clear where a pull request should go", c.target).
		WithHint("name that branch, as in 'git branch --set-upstream-to %s/%s %[2]s', or push the target with 'git push -u %[1]s %[2]s'", c.Base.Name, c.target)
}

func findRemotes(ctx context.Context, request Request) (*Connection, error) {
	repo := request.Repo
	target := request.Target
	if target == "" && repo.Current != nil {
		current, err := repo.Current.Branch(ctx)
		if err != nil {
			return nil, err
		}
		target = current
	}
	route, err := remote.RouteOf(ctx, repo, target)
	if err != nil {
		return nil, err
	}
	push := cmp.Or(request.Remote, route.Push)
	base := cmp.Or(route.Base, push)
	switch {
	case len(route.Remotes) == 0:
		return nil, state.Refuse("this repository has no remote").WithHint("add one with 'git remote add origin URL'")
	case push == "":
		return nil, state.Refuse("it is not clear which of the remotes to use: %s", strings.Join(route.Remotes, ", ")).
			WithHint("let your branch follow one, with 'git branch --set-upstream-to REMOTE/BRANCH'")
	case !slices.Contains(route.Remotes, push):
		return nil, state.Refuse("there is no remote of that name; the remotes are: %s", strings.Join(route.Remotes, ", ")).
			Because(state.ErrNotFound).WithHint("name one of those with --remote NAME")
	}

	connection := &Connection{BaseBranch: route.Branch, target: target, tracked: route.Tracked}
	connection.Base, err = remote.ForFetching(ctx, repo.CommonDir, base)
	if err != nil {
		return nil, err
	}
	connection.Head, err = remote.ForPushing(ctx, repo.CommonDir, push)
	return connection, err
}
