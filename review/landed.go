package review

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/landed"
	"github.com/git-deckent/git-deckent/internal/memo"
	"github.com/git-deckent/git-deckent/state"
)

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
	branchTips, err := r.finder().BranchTips(ctx, look.work())
	if err != nil {
		return false, err
	}
	key := slices.Concat([]string{look.Base, look.Tree, look.Head}, tips, branchTips)
	return memo.Answer(r.Store, look.Task.ID, "landed", key, func() (bool, error) {
		if apart, err := r.cannotHaveLanded(ctx, look, tips); err != nil || apart {
			return false, err
		}
		return r.finder().All(ctx, look.work(), tips)
	})
}

// cannotHaveLanded spares most tasks the trial merges: work cannot have landed if a
// file that it modifies has not been touched on the target.
func (r *Reviewer) cannotHaveLanded(ctx context.Context, look *Look, tips []string) (bool, error) {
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
	return r.finder().On(ctx, work, tips...)
}

// WorkLanded is [Reviewer.LandedOn] that also goes by what has landed before.
func (r *Reviewer) WorkLanded(ctx context.Context, lineage state.Lineage, work state.Work, tips ...string) (bool, error) {
	return r.finder().All(ctx, landed.Work{Work: work, Lineage: lineage}, tips)
}

func (r *Reviewer) finder() landed.Finder { return landed.Finder{Repo: r.Repo} }

func (l *Look) work() landed.Work { return landed.WorkOf(l.Task, l.Base, l.Tree, l.Head) }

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
		if contained, err := r.finder().Contained(ctx, commit, known); err != nil {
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
