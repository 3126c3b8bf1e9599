package landed

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/state"
)

// landedPoint is an earlier form of a task's work that has landed. What follows is
// measured from there: measured from the base, taking back a part of what has
// landed would look like nothing new.
type landedPoint struct {
	// tree is empty if nothing is known to have landed.
	tree string
	// commit has the tree, and as its history all that came before it landed.
	commit string
	// head is the task's commit at that time.
	head string
	// arrival is the commit with which it reached the target, if that is known.
	arrival     string
	maybeShared []sharedChange
}

// Trailer marks a commit as a task's.
func Trailer(id state.TaskID) string { return "Deckent-Task: " + string(id) }

// All reports whether all of the work has reached one of the tips. It goes by
// the task's last landing, and for the rest by contents.
func (f Finder) All(ctx context.Context, work Work, tips []string) (bool, error) {
	last, err := f.lastLanding(ctx, work, tips)
	if err != nil {
		return false, err
	}
	if last.tree != "" && last.tree != work.Tree && len(tips) > 1 {
		tips, err = f.tipsAt(ctx, last, work, tips)
		if err != nil {
			return false, err
		}
	}
	return f.landedAfter(ctx, work.Task, last, work.Tree, tips)
}

// tipsAt returns the tips that have reached the point. To one that is behind it,
// taking back what has landed would add nothing, and so look as if that had landed too.
func (f Finder) tipsAt(ctx context.Context, point landedPoint, work Work, tips []string) (reached []string, err error) {
	for _, tip := range tips {
		last, err := f.lastLanding(ctx, work, []string{tip})
		if err != nil {
			return nil, err
		}
		if last.tree == point.tree {
			reached = append(reached, tip)
		}
	}
	return reached, nil
}

// lastLanding returns the newest of the landings on record and of the task's
// commits that the tips contain.
func (f Finder) lastLanding(ctx context.Context, work Work, tips []string) (landedPoint, error) {
	last := landedPoint{commit: work.Base, head: work.Base}
	for _, landing := range work.Lineage.Landed {
		next, err := f.afterLanding(ctx, last, landing, work, tips)
		if err != nil {
			return landedPoint{}, err
		}
		last = next
	}
	return f.afterMerge(ctx, last, work, tips)
}

// landedAfter reports whether the step from the point to the tree has landed.
func (f Finder) landedAfter(ctx context.Context, id state.TaskID, from landedPoint, tree string, tips []string) (bool, error) {
	if from.tree == tree {
		return true, nil
	}
	return f.On(ctx, state.Work{Task: id, Base: from.commit, Tree: tree, Head: from.commit}, tips...)
}

// afterLanding moves the point on to a landing, if that has reached the tips.
func (f Finder) afterLanding(ctx context.Context, from landedPoint, landing state.LandedWork, work Work, tips []string) (landedPoint, error) {
	next := landedPoint{tree: landing.Tree, head: landing.Head, arrival: landing.Commit, maybeShared: slices.Clone(from.maybeShared)}
	if landing.Own != "" {
		next.maybeShared = append(next.maybeShared, sharedChange{without: landing.Own, with: landing.Tree})
	}
	if landing.Base != work.Base {
		inBase, err := f.Contained(ctx, landing.Commit, []string{work.Base})
		if err != nil {
			return from, err
		}
		if inBase {
			return f.atBase(ctx, landing, work)
		}
	}
	if landing.Base != work.Base && landing.Tree != work.Tree {
		moved, err := f.Repo.Merge3(ctx, landing.Base, work.Base, landing.Tree)
		if err != nil || !moved.Clean() {
			return from, err
		}
		next.tree = moved.Tree
	}

	since := landing.Commit
	arrived, err := f.Contained(ctx, since, tips)
	if err == nil && !arrived {
		// A pull request may have been squashed or rebased.
		since = from.commit
		next.arrival = ""
		arrived, err = f.landedAfter(ctx, work.Task, from, next.tree, tips)
	}
	if err == nil && !arrived {
		arrived, err = f.cameWithBranch(ctx, landing, work, tips)
	}
	if err != nil || !arrived {
		return from, err
	}
	if next.arrival == "" {
		own, err := f.isOwnCopy(ctx, landing, work, tips)
		if err != nil {
			return from, err
		}
		if !own {
			next.maybeShared = append(next.maybeShared, sharedChange{without: from.commit, with: next.tree})
		}
	}
	next.commit, err = f.Repo.CommitTree(ctx, next.tree, "Landed work of a task", since)
	return next, err
}

// atBase is the point for a landing that the task has since taken into its base.
// What the review shows then is new, even if it repeats what landed and was undone.
func (f Finder) atBase(ctx context.Context, landing state.LandedWork, work Work) (landedPoint, error) {
	base := landedPoint{commit: work.Base, head: work.Base}
	if landing.Tree != work.Tree {
		return base, nil
	}
	baseTree, err := f.Repo.Tree(ctx, work.Base)
	if baseTree == work.Tree {
		base.tree = baseTree
	}
	return base, err
}

// afterMerge moves the point on to a newer commit of the task's that the tips contain.
func (f Finder) afterMerge(ctx context.Context, from landedPoint, work Work, tips []string) (landedPoint, error) {
	if work.Head == from.head {
		return from, nil
	}
	shared, err := f.Repo.MergeBases(ctx, work.Head, tips...)
	if err != nil {
		return from, err
	}
	for _, commit := range shared {
		if commit == work.Base {
			continue
		}
		older, err := f.Contained(ctx, commit, []string{from.head, work.Base})
		if err != nil {
			return from, err
		}
		if !older {
			next, err := f.atCommit(ctx, commit, work)
			next.arrival = commit
			next.maybeShared = from.maybeShared
			return next, err
		}
	}
	return from, nil
}

// atCommit is the point for one of the task's commits. If the base has moved
// since, the two are merged, as git does with two merge bases.
func (f Finder) atCommit(ctx context.Context, commit string, work Work) (landedPoint, error) {
	tree, err := f.Repo.Tree(ctx, commit)
	if err != nil {
		return landedPoint{}, err
	}
	onBase, err := f.Repo.IsAncestor(ctx, work.Base, commit)
	if err != nil || onBase || tree == work.Tree {
		return landedPoint{tree: tree, commit: commit, head: commit}, err
	}
	both, err := f.Repo.MergeCommits(ctx, work.Base, commit)
	if err != nil {
		return landedPoint{}, err
	}
	made, err := f.Repo.CommitTree(ctx, both.Tree, "Landed work of a task", work.Base, commit)
	return landedPoint{tree: both.Tree, commit: made, head: commit}, err
}
