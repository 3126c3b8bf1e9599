package review

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
)

// maxLandingTrials bounds the search through a busy target's history. Giving
// up says "not landed", which is the answer that loses nothing.
const maxLandingTrials = 100

// Landed reports whether all of the work has reached the task's target, by
// merge, rebase or squash. Empty work has not landed.
func (r *Reviewer) Landed(ctx context.Context, look *Look) (bool, error) {
	tips, err := r.TargetTips(ctx, look.Task.Target)
	if err != nil {
		return false, err
	}
	return r.LandedAt(ctx, look, tips)
}

// LandedAt is [Reviewer.Landed] for a caller that has the [Reviewer.TargetTips].
func (r *Reviewer) LandedAt(ctx context.Context, look *Look, tips []string) (bool, error) {
	key := append([]string{look.Base, look.Tree, look.Head}, tips...)
	return remember(r.Store, look.Task.ID, "landed", key, func() (bool, error) {
		if apart, err := r.plainlyApart(ctx, look, tips); err != nil || apart {
			return false, err
		}
		return r.WorkLanded(ctx, look.Task.Lineage, look.work(), tips...)
	})
}

// plainlyApart spares most tasks the trial merges: work cannot have landed if a
// file that it modifies has not been touched on the target.
func (r *Reviewer) plainlyApart(ctx context.Context, look *Look, tips []string) (bool, error) {
	moved := slices.DeleteFunc(slices.Clone(tips), func(tip string) bool { return tip == look.Base })
	if len(moved) == 0 {
		return true, nil
	}
	changes, err := r.changes(ctx, look, look.Base)
	i := slices.IndexFunc(changes, func(change gitops.FileChange) bool { return change.Status == "M" })
	if i < 0 {
		return false, err
	}
	for _, tip := range moved {
		if touched, err := r.Repo.TouchedBetween(ctx, look.Base, tip, changes[i].Path); err != nil || touched {
			return false, err
		}
	}
	return true, nil
}

// LandedOn reports whether all of the work has reached one of the commits.
func (r *Reviewer) LandedOn(ctx context.Context, work state.Work, tips ...string) (bool, error) {
	for _, tip := range tips {
		if tip == work.Base {
			continue
		}
		trees, err := r.Repo.Trees(ctx, work.Base, work.Head)
		if err != nil || trees[0] == work.Tree {
			return false, err
		}
		if trees[1] == work.Tree {
			if merged, err := r.Repo.IsAncestor(ctx, work.Head, tip); err != nil || merged {
				return merged, err
			}
		}
		if landed, err := r.landedIn(ctx, work.Base, work.Tree, tip); err != nil || landed {
			return landed, err
		}
	}
	return false, nil
}

// landedIn asks whether merging the step from base to tree would add nothing to
// tip, or would have added nothing at some point before later edits.
func (r *Reviewer) landedIn(ctx context.Context, base, tree, tip string) (bool, error) {
	changes, err := r.Repo.Diff(ctx, base, tree)
	if err != nil || len(changes) == 0 {
		return false, err
	}
	if nothing, err := r.addsNothing(ctx, base, tree, tip); err != nil || nothing {
		return nothing, err
	}
	steps, err := r.Repo.FirstParentSteps(ctx, base, tip)
	if err != nil {
		return false, err
	}
	candidates := couldHoldAll(steps, changes)
	for _, commit := range candidates[:min(len(candidates), maxLandingTrials)] {
		if nothing, err := r.addsNothing(ctx, base, tree, commit); err != nil || nothing {
			return nothing, err
		}
	}
	return false, nil
}

// couldHoldAll picks the commits that touch one of the changed files, once all
// of those have been touched.
func couldHoldAll(steps []gitops.Step, changes []gitops.FileChange) []string {
	touched := make(map[string]bool, len(changes))
	for _, change := range changes {
		touched[change.Path] = false
	}
	untouched := len(touched)
	var commits []string
	for _, step := range steps {
		relevant := false
		for _, path := range step.Paths {
			if before, ours := touched[path]; ours {
				relevant, touched[path] = true, true
				if !before {
					untouched--
				}
			}
		}
		if relevant && untouched == 0 {
			commits = append(commits, step.Commit)
		}
	}
	return commits
}

func (r *Reviewer) addsNothing(ctx context.Context, base, tree, commit string) (bool, error) {
	merged, err := r.Repo.Merge3(ctx, base, commit, tree)
	if err != nil || !merged.Clean() {
		return false, err
	}
	before, err := r.Repo.Tree(ctx, commit)
	return merged.Tree == before, err
}

// containedIn reports whether the commit is in the history of one of the tips.
func (r *Reviewer) containedIn(ctx context.Context, commit string, tips []string) (bool, error) {
	outside, err := r.Repo.CountCommits(ctx, []string{commit}, tips)
	return err == nil && outside == 0, err
}

// Stranded counts the commits that only the task holds, on its branch or its
// HEAD, and whose changes have not reached the target either.
func (r *Reviewer) Stranded(ctx context.Context, look *Look, branchTip string) (int, error) {
	tips, err := r.TargetTips(ctx, look.Task.Target)
	if err != nil {
		return 0, err
	}
	known := append([]string{look.Task.Lineage.Anchor}, tips...)
	landed, err := r.LandedAt(ctx, look, tips)
	if err != nil {
		return 0, err
	} else if landed {
		known = append(known, look.Head)
	}

	held := []string{look.Head}
	if branchTip != "" {
		held = union(held, []string{branchTip})
	}
	var stranded []string
	for _, commit := range held {
		if contained, err := r.containedIn(ctx, commit, known); err != nil {
			return 0, err
		} else if contained {
			continue
		}
		tree, err := r.Repo.Tree(ctx, commit)
		if err != nil {
			return 0, err
		}
		if landed, err := r.LandedOn(ctx, state.Work{Base: look.Base, Tree: tree, Head: commit}, tips...); err != nil {
			return 0, err
		} else if !landed {
			stranded = append(stranded, commit)
		}
	}
	if len(stranded) == 0 {
		return 0, nil
	}
	return r.Repo.CountCommits(ctx, stranded, known)
}
