package submodule

import (
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// Bases are the commits from which a checkout's work has been measured.
type Bases struct {
	// First is the base at which the submodules were last put in place, and Now is today's.
	First, Now string
}

// Stale returns those of the base's gitlinks whose submodules have only stayed
// behind. "git rebase" and "git merge" move a gitlink and not the submodule,
// which then reads as a change that takes the step back.
func (c Clone) Stale(ctx context.Context, bases Bases, paths []string) ([]Link, error) {
	links, err := c.Links(ctx, bases.Now)
	if err != nil {
		return nil, err
	}
	var stale []Link
	for _, link := range links {
		if link.Name == "" || !slices.Contains(paths, link.Path) {
			continue
		}
		behind, err := c.stayedBehind(ctx, bases, link)
		if err != nil {
			return nil, err
		}
		if behind {
			stale = append(stale, link)
		}
	}
	return stale, nil
}

func (c Clone) stayedBehind(ctx context.Context, bases Bases, link Link) (bool, error) {
	sub := c.Sub(link)
	if sub.Dir == "" {
		return false, nil
	}
	head, err := sub.head(ctx)
	if err != nil || head == link.Commit {
		return false, err
	}
	// A move that is staged or committed is meant.
	staged, err := c.onFiles("rev-parse", "--verify", "--quiet", ":0:"+link.Path).Line(ctx)
	if gitcmd.SaidNo(err) {
		return false, nil
	}
	if err != nil || staged != link.Commit {
		return false, err
	}

	// The commit must be one that a base named, and that this checkout has stood on.
	named, err := c.namedByBases(ctx, bases, link.Path)
	if err != nil || !slices.Contains(named, head) {
		return false, err
	}
	leftAt, had, err := c.movedOnFrom(ctx, bases.First, Link{Path: link.Path, Commit: head})
	if err != nil || !had {
		return false, err
	}
	cameBack, err := sub.cameBack(ctx, head, named, leftAt)
	return !cameBack, err
}

// namedByBases lists the commits that the gitlink has named from the first base on, oldest first.
func (c Clone) namedByBases(ctx context.Context, bases Bases, path string) ([]string, error) {
	list := c.git("rev-list", "--topo-order", "--reverse", "--full-history", bases.Now, "^"+bases.First, "--", path)
	later, err := list.Setenv("GIT_LITERAL_PATHSPECS=1").Lines(ctx)
	if err != nil {
		return nil, err
	}
	return c.namedAt(ctx, slices.Concat([]string{bases.First}, later, []string{bases.Now}), path)
}

// namedAt returns what the gitlink at path names in each of the commits that has one.
func (c Clone) namedAt(ctx context.Context, commits []string, path string) ([]string, error) {
	var named []string
	for _, commit := range commits {
		id, err := c.git("rev-parse", "--verify", "--quiet", commit+":"+path).Line(ctx)
		if gitcmd.SaidNo(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		named = append(named, id)
	}
	return named, nil
}

// movedOnFrom reports whether the checkout's HEAD has had the gitlink, starting
// at the commit first, and when it went on to another.
func (c Clone) movedOnFrom(ctx context.Context, first string, link Link) (when int64, had bool, err error) {
	moves, err := c.reflog(ctx)
	if err != nil {
		return 0, false, err
	}
	for _, move := range slices.Backward(append(moves, reflogEntry{commit: first})) {
		named, err := c.namedAt(ctx, []string{move.commit}, link.Path)
		switch {
		case err != nil:
			return 0, false, err
		case slices.Contains(named, link.Commit):
			had = true
		case had:
			return move.when, true, nil
		}
	}
	return 0, had, nil
}

// cameBack reports whether, since the given time, someone has had the clone at
// a commit that comes after head in named. To go back from there is a choice.
func (c Clone) cameBack(ctx context.Context, head string, named []string, since int64) (bool, error) {
	moves, err := c.reflog(ctx)
	for _, move := range moves {
		// A clone's first entry is the remote's tip, which was never checked out.
		if move.when < since || strings.HasPrefix(move.reason, "clone:") {
			break
		}
		i := slices.Index(named, move.commit)
		if i >= 0 && !slices.Contains(named[i:], head) {
			return true, nil
		}
		if move.reason == ourMove {
			break
		}
	}
	return false, err
}
