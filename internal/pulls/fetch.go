package pulls

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/internal/git/remote"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// Fetch finds out where the remote's branches stand, and fetches the target and those that have published work.
func (p *Publisher) Fetch(ctx context.Context) error {
	p.fresh = map[string]bool{}
	all, err := p.allBranches()
	if err != nil {
		return err
	}
	var names []string
	for _, b := range all {
		names = append(names, b.Name)
	}
	if p.Base.Name == p.Head.Name && p.Base.URL == p.Head.URL {
		p.tips, err = p.fetchFrom(ctx, p.Head, append(names, p.BaseBranch))
		return cmp.Or(err, p.checkTargetIsIn(p.tips))
	}
	p.tips, err = p.fetchFrom(ctx, p.Head, names)
	if err != nil {
		return err
	}
	tips, err := p.fetchFrom(ctx, p.Base, []string{p.BaseBranch})
	return cmp.Or(err, p.checkTargetIsIn(tips))
}

func (p *Publisher) checkTargetIsIn(tips map[string]string) error {
	if tips[p.BaseBranch] != "" {
		return nil
	}
	return state.Refuse("%s has no branch %s for a pull request to go into", p.Base.Name, p.BaseBranch).
		WithHint("push that branch first, or name another target with 'git deckent update %s --target BRANCH'", p.IDs[0])
}

// fetchFrom fetches those of the branches that exist and have moved, and returns where all of the remote's stand.
func (p *Publisher) fetchFrom(ctx context.Context, from remote.Remote, branches []string) (map[string]string, error) {
	tips, err := from.Branches(ctx, p.dir())
	if err != nil || p.options.DryRun {
		return tips, explain(from, "", err)
	}
	fetched, err := p.fetchedTips(ctx, from)
	if err != nil {
		return nil, err
	}
	moved := slices.DeleteFunc(branches, func(name string) bool { return tips[name] == "" || tips[name] == fetched[from.Tracking(name)] })
	if err := from.Fetch(ctx, p.dir(), moved...); err != nil {
		return nil, explain(from, "", err)
	}
	fetched, err = p.fetchedTips(ctx, from)
	for _, name := range moved {
		tips[name] = fetched[from.Tracking(name)] // it may have moved again in between
	}
	return tips, err
}

func (p *Publisher) fetchedTips(ctx context.Context, from remote.Remote) (map[string]string, error) {
	refs, err := p.Runner.Repo.Refs(ctx, from.Tracking(""))
	tips := map[string]string{}
	for _, ref := range refs {
		tips[ref.Name] = ref.ID
	}
	return tips, err
}

// explain words a failure to fetch, or to push the branch.
func explain(from remote.Remote, branch string, err error) error {
	failure := new(remote.Failure)
	if !errors.As(err, &failure) {
		return err
	}
	said := errors.New(runner.Redacted(failure.Said)) // an error is shown with its lines
	switch {
	case errors.Is(err, remote.ErrUnreachable):
		return state.Refuse("the remote %s cannot be reached:\n%v", from.Name, said).Because(forge.ErrUnreachable).
			WithHint("run the same command again when it can; that finishes what is left")
	case errors.Is(err, remote.ErrLogin):
		return state.Refuse("the remote %s refused git's login:\n%v", from.Name, said).Because(forge.ErrLogin).
			WithHint("log in so that 'git push' works, or name your fork with --remote NAME; then run the command again")
	case errors.Is(err, remote.ErrMoved):
		return state.Refuse("someone has just pushed to %s on %s, so it was left as it is", branch, from.Name).Because(state.ErrBusy).
			WithHint("run the same command again, which starts from what is there now")
	case errors.Is(err, remote.ErrHook):
		return state.Refuse("your pre-push hook refused %s:\n%v", branch, said).WithHint("do what it asks, and run the same command again")
	}
	return state.Refuse("the remote %s rejected %s:\n%v", from.Name, branch, said).
		WithHint("if the branch is protected, have that lifted, or push to your fork with --remote NAME; then run the command again")
}
