// Package landed works out how much of a task's work has reached its target,
// and holds the one rule for merging the rest.
package landed

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/merge"
	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/state"
)

// Finder answers for one repository. It changes nothing that a user sees.
type Finder struct {
	Repo *gitops.Repo
}

// Work is what a task's review shows, with what the task's record says of its past.
type Work struct {
	state.Work
	Lineage state.Lineage
	// Published is nil unless the work was put on a branch other than its target.
	Published *state.Published
}

// WorkOf returns a task's step from base to tree, made with head checked out.
func WorkOf(task *state.Task, base, tree, head string) Work {
	return Work{Work: state.Work{Task: task.ID, Base: base, Tree: tree, Head: head}, Lineage: task.Lineage, Published: task.Published}
}

// Objects returns the repository's objects.
func (f Finder) Objects() objects.Store { return objects.Store{CommonDir: f.Repo.CommonDir} }

// Merger returns a merger that follows the attributes of the target's commit
// tip. home is the user's working tree.
func (f Finder) Merger(ctx context.Context, tip, home string) (*merge.Merger, error) {
	config, err := f.Repo.Config(ctx)
	return &merge.Merger{Objects: f.Objects(), Config: config, Target: tip, Home: home}, err
}

// Commits lists the commits that are part of the work, oldest first.
func (f Finder) Commits(ctx context.Context, work Work) ([]gitops.Commit, error) {
	lineage := work.Lineage
	if work.Head == lineage.Anchor {
		return nil, nil
	}
	head := []string{work.Head}
	commits, err := f.Repo.Commits(ctx, head, []string{lineage.Anchor, work.Base})
	if err != nil {
		return nil, err
	}

	var copies []string
	switch {
	case work.Base == lineage.Anchor || work.Base == work.Head:
	case len(commits) == 0:
		// The work has landed, and the base was made on top of it.
		commits, err = f.Repo.Commits(ctx, head, []string{lineage.Anchor})
		commits = slices.DeleteFunc(commits, func(c gitops.Commit) bool { return !slices.Contains(lineage.Own, c.ID) })
	case !slices.Contains(lineage.Taken, work.Base):
		// A rebase copies inherited commits along with the task's own.
		copies, err = f.Repo.Copies(ctx, lineage.Anchor, work.Head)
	}
	commits = slices.DeleteFunc(commits, func(c gitops.Commit) bool { return c.Internal || slices.Contains(copies, c.ID) })
	slices.Reverse(commits)
	return commits, err
}
