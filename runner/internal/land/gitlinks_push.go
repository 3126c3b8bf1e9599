package land

import (
	"cmp"
	"context"
	"strings"

	"github.com/git-deckent/git-deckent/internal/git/submodule"
)

// end returns the tree or commit that the addition ends in, if it adds any.
func (a Addition) end() string {
	if len(a.Trees) > 0 {
		return a.Trees[len(a.Trees)-1]
	}
	if len(a.Commits) > 0 {
		return a.Commits[len(a.Commits)-1]
	}
	return ""
}

// locate fills in the URLs of one submodule's bump, and of those inside it, which follow.
func (g Gitlinks) locate(ctx context.Context, bumps []bump, landed string) error {
	outer := &bumps[0]
	before, err := g.top().URLIn(ctx, g.Tip, outer.link.Path)
	if err != nil {
		return err
	}
	// Another commit than the bump's own may have changed the URL.
	after, err := g.top().URLIn(ctx, cmp.Or(landed, g.Tip), outer.link.Path)
	if err != nil {
		return err
	}
	after = cmp.Or(after, outer.link.URL)
	home := submodule.Clone{Dir: g.Repo.MainDir, GitDir: g.Repo.CommonDir}
	origin, err := home.Origin(ctx, g.Branch)
	if err != nil {
		return err
	}
	outer.url = submodule.ResolveURL(origin, after)
	outer.isNewURL = before != "" && before != after

	for i := 1; i < len(bumps); i++ {
		inner := &bumps[i]
		parentPath := strings.TrimSuffix(inner.path, "/"+inner.link.Path)
		for _, parent := range bumps[:i] {
			if parent.path == parentPath {
				inner.url = submodule.ResolveURL(parent.url, inner.link.URL)
			}
		}
	}
	return nil
}

// nameRemote prefers a remote's name to its URL, since a remote may be set up to push another way.
func nameRemote(ctx context.Context, b bump) (string, error) {
	receiver := b.transfers[0].To
	remotes, err := receiver.RemotesAt(ctx, b.url)
	if err != nil {
		return "", err
	}
	place := b.url
	if len(remotes) > 0 {
		place = remotes[0]
	}
	if strings.HasPrefix(place, "-") {
		return "-- " + quote(place), nil // a worker wrote it, and it must not pass for an option
	}
	return quote(place), nil
}

// markUnpushed picks the fewest bumps whose pushing publishes them all.
func markUnpushed(ctx context.Context, bumps []bump) ([]bump, error) {
	for i := range bumps {
		pushed, err := bumps[i].transfers[0].PushedTo(ctx, bumps[i].url, bumps[i].isNewURL)
		if err != nil {
			return nil, err
		}
		covered, err := goesWithAnother(ctx, bumps, i)
		if err != nil {
			return nil, err
		}
		bumps[i].needsPushing = !pushed && !covered
		bumps[i].pushTo, err = nameRemote(ctx, bumps[i])
		if err != nil {
			return nil, err
		}
	}
	return bumps, nil
}

// goesWithAnother reports whether bumps[i] is in the history of an earlier one. Newer commits come earlier.
func goesWithAnother(ctx context.Context, bumps []bump, i int) (bool, error) {
	for _, other := range bumps[:i] {
		if other.path != bumps[i].path || !other.needsPushing {
			continue
		}
		contains, err := other.transfers[0].From.Contains(ctx, other.link.Commit, bumps[i].link.Commit)
		if err != nil || contains {
			return contains, err
		}
	}
	return false, nil
}
