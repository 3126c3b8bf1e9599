package review

import (
	"context"

	"github.com/git-deckent/git-deckent/gitops"
)

// Pending is the part of a task's work that has yet to land: the step from From
// to the look's tree.
type Pending struct {
	// From is a tree: the base's, or that of the newest commit or snapshot that has landed.
	From string
	// Commits lists the task's commits in the step, oldest first, and CommitsFrom
	// is the tree before them. From may have uncommitted work on top of that.
	Commits     []gitops.Commit
	CommitsFrom string
}

// Pending finds what of the work has not reached any of the tips. All has if
// From is the look's tree. It goes by contents too, so it can take someone
// else's equal change for the task's: a landing does not merge from there.
func (r *Reviewer) Pending(ctx context.Context, look *Look, tips ...string) (Pending, error) {
	lineage := look.Task.Lineage
	saved := lineage.Saved
	if look.Snapshot == nil && saved.Snapshot != "" && saved.Tree != look.Tree {
		// This is work as another task once took it. A later form stands for it.
		landed, err := r.WorkLanded(ctx, lineage, saved, tips...)
		if err != nil || landed {
			return Pending{From: look.Tree}, err
		}
	}
	step, err := r.finder().Guess(ctx, look.work(), tips)
	return Pending(step), err
}
