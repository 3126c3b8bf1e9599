package review

import (
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
)

// maxLandedCommits bounds how many of a task's newest commits are tried for having landed.
const maxLandedCommits = 20

// Pending is the part of a task's work that has yet to land: the step from From
// to the look's tree. Merging from there is what lets a task land twice.
type Pending struct {
	// From is a tree: the base's, or that of the newest commit or snapshot that has landed.
	From string
	// Commits lists the task's commits in the step, oldest first.
	Commits []gitops.Commit
}

// Pending finds what of the work has not reached any of the tips. All has if
// From is the look's tree.
func (r *Reviewer) Pending(ctx context.Context, look *Look, tips ...string) (Pending, error) {
	baseTree, err := r.Repo.Tree(ctx, look.Base)
	if err != nil {
		return Pending{}, err
	}
	commits, err := r.Commits(ctx, look)
	pending := Pending{From: baseTree, Commits: commits}
	if err != nil || !slices.ContainsFunc(tips, func(tip string) bool { return tip != look.Base }) {
		return pending, err
	}
	if landed, err := r.landedLook(ctx, look, tips); err != nil || landed {
		return Pending{From: look.Tree}, err
	}

	newest := -1 // the index of the newest commit that has landed
	for i := len(commits) - 1; i >= max(len(commits)-maxLandedCommits, 0) && newest < 0; i-- {
		landed, err := r.LandedOn(ctx, state.Work{Base: look.Base, Tree: commits[i].Tree, Head: commits[i].ID}, tips...)
		if err != nil {
			return pending, err
		} else if landed {
			newest, pending = i, Pending{From: commits[i].Tree, Commits: commits[i+1:]}
		}
	}

	// A snapshot lies between the commit that it was taken on and the next.
	lineage := look.Task.Lineage
	snapshots := []state.Work{lineage.Saved}
	for _, landing := range slices.Backward(lineage.Landed) {
		snapshots = append(snapshots, landing.Work)
	}
	for _, work := range snapshots {
		on := slices.IndexFunc(commits, func(c gitops.Commit) bool { return c.ID == work.Head })
		if work.Snapshot == "" || work.Tree == look.Tree || on < newest {
			continue
		}
		if landed, err := r.WorkLanded(ctx, lineage, work, tips...); err != nil {
			return pending, err
		} else if !landed {
			continue
		}
		from, err := r.Repo.Merge3(ctx, work.Base, look.Base, work.Tree) // the base may have moved since
		if err != nil || !from.Clean() {
			return pending, err
		}
		return Pending{From: from.Tree, Commits: commits[on+1:]}, nil
	}
	return pending, nil
}

// WorkLanded is [Reviewer.LandedOn] that also goes by the landings on record.
func (r *Reviewer) WorkLanded(ctx context.Context, lineage state.Lineage, work state.Work, tips ...string) (bool, error) {
	for _, landing := range lineage.Landed {
		if landing.Tree == work.Tree {
			if contained, err := r.containedIn(ctx, landing.Commit, tips); err == nil && contained {
				return true, nil
			}
		}
	}
	return r.LandedOn(ctx, work, tips...)
}

func (r *Reviewer) landedLook(ctx context.Context, look *Look, tips []string) (bool, error) {
	return r.WorkLanded(ctx, look.Task.Lineage, state.Work{Base: look.Base, Tree: look.Tree, Head: look.Head}, tips...)
}

// Unresolved lists the files that still hold the conflict markers which an update left.
func (r *Reviewer) Unresolved(ctx context.Context, look *Look) (paths []string, err error) {
	for _, path := range look.Task.Lineage.Conflicted {
		text, err := r.Repo.ReadFile(ctx, look.Tree, path)
		if err != nil {
			return nil, err
		}
		if text = "\n" + text; strings.Contains(text, "\n<<<<<<< ") || strings.Contains(text, "\n>>>>>>> ") {
			paths = append(paths, path)
		}
	}
	return paths, nil
}
