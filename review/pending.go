package review

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
)

// maxLandedCommits bounds how many of a task's newest commits are tried for having landed.
const maxLandedCommits = 20

// Pending is the part of a task's work that has yet to land: the step from From
// to the look's tree. Merging from there is what lets a task land twice.
type Pending struct {
	// From is a tree: the base's, or that of the newest commit or snapshot that has landed.
	From string
	// Commits lists the task's commits in the step, oldest first, and CommitsFrom
	// is the tree before them. From may have uncommitted work on top of that.
	Commits     []gitops.Commit
	CommitsFrom string
}

// Pending finds what of the work has not reached any of the tips. All has if
// From is the look's tree.
func (r *Reviewer) Pending(ctx context.Context, look *Look, tips ...string) (Pending, error) {
	baseTree, err := r.Repo.Tree(ctx, look.Base)
	if err != nil {
		return Pending{}, err
	}
	commits, err := r.commits(ctx, look)
	pending := Pending{From: baseTree, Commits: commits, CommitsFrom: baseTree}
	if err != nil || !slices.ContainsFunc(tips, func(tip string) bool { return tip != look.Base }) {
		return pending, err
	}
	lineage := look.Task.Lineage
	saved := lineage.Saved
	if look.Snapshot == nil && saved.Snapshot != "" && saved.Tree != look.Tree {
		// This is work as another task once took it. A later form stands for it.
		if landed, err := r.WorkLanded(ctx, lineage, saved, tips...); err != nil || landed {
			return Pending{From: look.Tree}, err
		}
	}
	reached, all, err := r.landedSoFar(ctx, lineage, look.work(), tips)
	if err != nil || all {
		return Pending{From: look.Tree}, err
	}
	place := func(head string) int {
		return slices.IndexFunc(commits, func(c gitops.Commit) bool { return c.ID == head })
	}

	// More may have landed by hand, as a copy: one of the commits, or the last snapshot.
	on := place(reached.head)
	for i := len(commits) - 1; i > on && i >= len(commits)-maxLandedCommits; i-- {
		if landed, err := r.landedAfter(ctx, reached, commits[i].Tree, tips); err != nil {
			return pending, err
		} else if landed {
			on, reached = i, footing{tree: commits[i].Tree, commit: commits[i].ID}
		}
	}
	if saved.Snapshot != "" && saved.Tree != look.Tree && place(saved.Head) >= on {
		moved, err := r.Repo.Merge3(ctx, saved.Base, look.Base, saved.Tree) // the base may have moved since
		if err != nil {
			return pending, err
		}
		if landed, err := r.landedAfter(ctx, reached, moved.Tree, tips); err != nil {
			return pending, err
		} else if landed && moved.Clean() {
			on, reached.tree = place(saved.Head), moved.Tree
		}
	}
	if on >= 0 {
		pending.Commits, pending.CommitsFrom = commits[on+1:], commits[on].Tree
	}
	pending.From = cmp.Or(reached.tree, baseTree)
	return pending, nil
}

// Unresolved lists the files that still hold the conflict markers which an
// update left, or that still have the name under which it moved them aside.
func (r *Reviewer) Unresolved(ctx context.Context, look *Look) (paths []string, err error) {
	conflicted := look.Task.Lineage.Conflicted
	if len(conflicted) == 0 {
		return nil, nil
	}
	entries, err := r.Repo.ListTree(ctx, look.Tree)
	for _, entry := range entries {
		own := gitops.OwnPath(entry.Path)
		if entry.Submodule || !slices.Contains(conflicted, own) {
			continue
		}
		text, err := r.Repo.ReadFile(ctx, look.Tree, entry.Path)
		if err != nil {
			return nil, err
		}
		if text = "\n" + text; own != entry.Path || strings.Contains(text, "\n<<<<<<< ") || strings.Contains(text, "\n>>>>>>> ") {
			paths = append(paths, entry.Path)
		}
	}
	return paths, err
}
