package land

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/git/submodule"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/worktree"
)

// find lists the submodule commits that the additions bring, each submodule
// before those inside it. It refuses a gitlink that cannot land, and says whose that is.
func (g Gitlinks) find(ctx context.Context, additions []Addition) (bumps []bump, culprit state.TaskID, err error) {
	var seen []submodule.Link
	for i, look := range g.Looks {
		links, err := g.added(ctx, look, additions[i])
		if err != nil {
			return nil, "", err
		}
		for _, link := range links {
			if slices.ContainsFunc(seen, link.Same) {
				continue
			}
			seen = append(seen, link)
			found, err := g.admit(ctx, look, link)
			if err != nil {
				return nil, look.Task.ID, err
			}
			if err := g.locate(ctx, found, additions[len(additions)-1].end()); err != nil {
				return nil, "", err
			}
			bumps = append(bumps, found...)
		}
	}
	bumps, err = markUnpushed(ctx, bumps)
	return bumps, "", err
}

// added lists the gitlinks in an addition that the tip lacks, newest first.
func (g Gitlinks) added(ctx context.Context, look *review.Look, addition Addition) ([]submodule.Link, error) {
	var links []submodule.Link
	for _, tree := range slices.Backward(addition.Trees) {
		changed, err := g.top().Changed(ctx, g.Tip, tree)
		if err != nil {
			return nil, err
		}
		links = append(links, changed...)
	}
	for _, commit := range addition.Commits {
		introduced, err := g.top().Introduced(ctx, commit, "^"+g.Tip)
		if err != nil {
			return nil, err
		}
		links = append(links, introduced...)
	}
	if len(links) == 0 {
		return nil, nil
	}

	// A worker may commit a submodule before it writes the entry in .gitmodules.
	links, err := g.top().Describe(ctx, look.Tree, links)
	if err != nil {
		return nil, err
	}
	atTip, err := g.top().Links(ctx, g.Tip)
	for _, old := range atTip {
		links = slices.DeleteFunc(links, func(link submodule.Link) bool {
			onlyMoved := link.Name != "" && link.Name == old.Name && link.Commit == old.Commit
			return onlyMoved || link.Same(old)
		})
	}
	return links, err
}

// admit returns the bumps for one gitlink of the repository itself.
func (g Gitlinks) admit(ctx context.Context, look *review.Look, link submodule.Link) ([]bump, error) {
	checkouts, err := g.checkouts(ctx)
	if err != nil {
		return nil, err
	}
	reviewed, err := g.top().Links(ctx, look.Tree)
	if err != nil {
		return nil, err
	}
	var bumps []bump
	if !isNested(look, link) {
		bumps, err = follow(ctx, look, link, checkouts.sub(link))
		if err != nil || len(bumps) > 0 {
			return bumps, err
		}
	}

	i := slices.IndexFunc(reviewed, link.Same)
	switch {
	case i < 0 || reviewed[i].Name != link.Name:
		return nil, refuseInHistory(look, link)
	case isNested(look, link):
		return nil, refuseNested(look, link)
	}
	return nil, refuseMissing(look, link, link.Path)
}

// isNested reports a gitlink that nobody could clone: .gitmodules does not
// list it, or gives the task's own folder as its URL.
func isNested(look *review.Look, link submodule.Link) bool {
	url := strings.TrimPrefix(link.URL, "file://")
	return link.Name == "" || path.Clean(url) == link.Path || worktree.Inside(url, look.Task.Path)
}

// follow returns the bump for a link, then those of the submodules inside it.
// It returns none if no clone has the link's commit.
func follow(ctx context.Context, look *review.Look, link submodule.Link, subs clones) ([]bump, error) {
	// The tasks' come first, since only they know what the worker has fetched or pushed.
	from, found, err := submodule.FirstWith(ctx, slices.Concat(subs.tasks, subs.users), link.Commit)
	if err != nil || !found {
		return nil, err
	}
	outer := bump{look: look, link: link, path: subs.path}
	for i, own := range subs.users {
		if i == 0 || own.Exists() {
			outer.transfers = append(outer.transfers, submodule.Transfer{Link: link, From: from, To: own})
		}
	}

	fresh, others, err := from.Inner(ctx, link.Commit)
	if err != nil {
		return nil, err
	}
	bumps := []bump{outer}
	for i, inner := range slices.Concat(fresh, others) {
		var found []bump
		if inner.Name != "" {
			found, err = follow(ctx, look, inner, subs.sub(inner))
		}
		if err != nil {
			return nil, err
		}
		// A gitlink that came from the submodule's remote is not the task's to answer for.
		isFresh := i < len(fresh)
		switch {
		case isFresh && inner.Name == "":
			return nil, refuseNestedInSubmodule(look, inner, subs.path)
		case isFresh && len(found) == 0:
			return nil, refuseMissing(look, inner, subs.sub(inner).path)
		}
		bumps = append(bumps, found...)
	}
	return bumps, nil
}
