package remote

import (
	"context"
	"fmt"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// command builds a command that talks to the remote. It runs in dir, from where a relative URL
// is meant. It runs no hook, since a hook would inherit the tokens.
func (r Remote) command(dir string, args ...string) *gitcmd.Command {
	command := gitcmd.In(dir, args...).Unhooked().Setenv("LC_ALL=C")
	// Without these, git waits for ever on a connection that has gone silent.
	command.Config("http.lowSpeedLimit=1", "http.lowSpeedTime=300")
	return command.Setenv(r.Tokens...)
}

// source is what git is to read from: the remote's name, unless that would lead elsewhere than to URL, as with a pushurl.
func (r Remote) source(ctx context.Context) string {
	if fetching, err := ForFetching(ctx, r.CommonDir, r.Name); err == nil && fetching.URL != r.URL {
		return r.URL
	}
	return r.Name
}

// Branches asks the remote where each of its branches stands. It writes nothing.
func (r Remote) Branches(ctx context.Context, dir string) (map[string]string, error) {
	lines, err := r.command(dir, "ls-remote", "--heads", "--", r.source(ctx)).Lines(ctx)
	if err != nil {
		return nil, explain(err, "")
	}
	tips := map[string]string{}
	for _, line := range lines {
		if commit, branch, found := strings.Cut(line, "\trefs/heads/"); found {
			tips[branch] = commit
		}
	}
	return tips, nil
}

// Tracking returns the ref that holds what was last fetched of one of the remote's branches.
func (r Remote) Tracking(branch string) string { return "refs/remotes/" + r.Name + "/" + branch }

// Fetch brings the branches to their [Remote.Tracking] refs, and changes no other ref.
func (r Remote) Fetch(ctx context.Context, dir string, branches ...string) error {
	var refspecs []string
	for _, branch := range branches {
		refspecs = append(refspecs, "+refs/heads/"+branch+":"+r.Tracking(branch))
	}
	return r.fetch(ctx, dir, refspecs...)
}

// FetchPull brings the commits of a pull request, which a forge keeps after the branch is gone. It changes no ref.
func (r Remote) FetchPull(ctx context.Context, dir string, number int) error {
	return r.fetch(ctx, dir, fmt.Sprintf("refs/pull/%d/head", number))
}

func (r Remote) fetch(ctx context.Context, dir string, refspecs ...string) error {
	if len(refspecs) == 0 {
		return nil
	}
	fetch := r.command(dir, "fetch", "--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc", "--refmap=")
	return explain(fetch.Args("--", r.source(ctx)).Args(refspecs...).Run(ctx), "")
}
