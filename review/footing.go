package review

import (
	"context"

	"github.com/git-deckent/git-deckent/state"
)

// footing is an earlier form of a task's work that has landed. What follows is
// measured from there: measured from the base, taking back a part of what has
// landed would look like nothing new.
type footing struct {
	// tree is empty if nothing is known to have landed.
	tree string
	// commit has the tree, and as its history all that came before it landed.
	commit string
	// head is the task's commit at that time.
	head string
}

func (l *Look) work() state.Work { return state.Work{Base: l.Base, Tree: l.Tree, Head: l.Head} }

// WorkLanded is [Reviewer.LandedOn] that also goes by what has landed before.
func (r *Reviewer) WorkLanded(ctx context.Context, lineage state.Lineage, work state.Work, tips ...string) (bool, error) {
	_, all, err := r.landedSoFar(ctx, lineage, work, tips)
	return all, err
}

// landedSoFar goes by the landings on record and by the commits that were merged
// by hand, and reports whether the rest of the work has landed too.
func (r *Reviewer) landedSoFar(ctx context.Context, lineage state.Lineage, work state.Work, tips []string) (reached footing, all bool, err error) {
	reached = footing{commit: work.Base, head: work.Base}
	for _, landing := range lineage.Landed {
		if reached, err = r.afterLanding(ctx, reached, landing, work, tips); err != nil {
			return reached, false, err
		}
	}
	if reached, err = r.afterMerge(ctx, reached, work, tips); err != nil || reached.tree == work.Tree {
		return reached, err == nil, err
	}
	all, err = r.landedAfter(ctx, reached, work.Tree, tips)
	return reached, all, err
}

// landedAfter reports whether the step from the footing to the tree has landed.
func (r *Reviewer) landedAfter(ctx context.Context, from footing, tree string, tips []string) (bool, error) {
	return r.LandedOn(ctx, state.Work{Base: from.commit, Tree: tree, Head: from.commit}, tips...)
}

// afterLanding moves the footing on to a landing, if that has reached the tips.
func (r *Reviewer) afterLanding(ctx context.Context, from footing, landing state.LandedWork, work state.Work, tips []string) (footing, error) {
	next := footing{tree: landing.Tree, head: landing.Head}
	if landing.Tree != work.Tree {
		if inBase, err := r.containedIn(ctx, landing.Commit, []string{work.Base}); err != nil || inBase {
			return footing{commit: work.Base, head: work.Base}, err
		}
		moved, err := r.Repo.Merge3(ctx, landing.Base, work.Base, landing.Tree) // the base may have moved since
		if err != nil || !moved.Clean() {
			return from, err
		}
		next.tree = moved.Tree
	}

	since := landing.Commit
	landed, err := r.containedIn(ctx, since, tips)
	if err == nil && !landed {
		// A pull request may have been squashed or rebased.
		since = from.commit
		landed, err = r.landedAfter(ctx, from, next.tree, tips)
	}
	if err != nil || !landed {
		return from, err
	}
	next.commit, err = r.Repo.CommitTree(ctx, next.tree, "Landed work of a task", since)
	return next, err
}

// afterMerge moves the footing on to a newer commit of the task's that the tips contain.
func (r *Reviewer) afterMerge(ctx context.Context, from footing, work state.Work, tips []string) (footing, error) {
	if work.Head == from.head {
		return from, nil
	}
	forks, err := r.Repo.MergeBases(ctx, work.Head, tips...)
	if err != nil || len(forks) == 0 || forks[0] == work.Base {
		return from, err
	}
	merged := forks[0]
	if older, err := r.containedIn(ctx, merged, []string{from.head, work.Base}); err != nil || older {
		return from, err
	}
	tree, err := r.Repo.Tree(ctx, merged)
	if err != nil {
		return from, err
	}
	if onBase, err := r.Repo.IsAncestor(ctx, work.Base, merged); err != nil || !onBase && tree != work.Tree {
		return from, err
	}
	return footing{tree: tree, commit: merged, head: merged}, nil
}
