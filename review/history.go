package review

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/memo"
	"github.com/git-deckent/git-deckent/state"
)

// history is what is known about whose commit is whose.
type history struct {
	anchor string
	own    []string
	target []string // tips of the target
	others []string // all tips from which the task may have taken commits
}

// ownCommits returns the commits that the task is known to have made, oldest first.
func ownCommits(ctx context.Context, look *Look) ([]string, error) {
	if look.Checkout == nil {
		return look.Task.Lineage.Own, nil
	}
	made, err := look.Checkout.MadeCommits(ctx)
	slices.Reverse(made)
	return union(look.Task.Lineage.Own, made), err
}

// hasOnlyOwnCommits reports whether HEAD is the anchor with only the task's own commits
// on top, and returns those. The base is then the anchor, wherever the target is.
func (r *Reviewer) hasOnlyOwnCommits(ctx context.Context, look *Look) (own []string, alone bool, err error) {
	anchor := look.Task.Lineage.Anchor
	if look.Head == anchor {
		return nil, true, nil
	}
	own, err = memo.Answer(r.Store, look.Task.ID, "alone", []string{anchor, look.Head}, func() ([]string, error) {
		own, err := ownCommits(ctx, look)
		if err != nil {
			return nil, err
		}
		commits, err := r.Repo.Commits(ctx, []string{look.Head}, []string{anchor})
		onAnchor := slices.ContainsFunc(commits, func(c gitops.Commit) bool { return slices.Contains(c.Parents, anchor) })
		if !onAnchor || slices.ContainsFunc(commits, func(c gitops.Commit) bool { return !slices.Contains(own, c.ID) }) {
			return nil, err
		}
		return own, err
	})
	return own, len(own) > 0, err
}

func (r *Reviewer) readHistory(ctx context.Context, look *Look) (h history, err error) {
	task := look.Task
	h.anchor = task.Lineage.Anchor
	h.own, err = ownCommits(ctx, look)
	if err != nil {
		return h, err
	}
	targets, err := r.targetRefs(ctx, task.Target)
	if err != nil {
		return h, err
	}
	h.target = tipsOf(targets)
	h.others, err = r.Repo.ExistingCommits(ctx, task.Lineage.Taken)
	if err != nil {
		return h, err
	}
	h.others = union(h.target, h.others)

	if len(targets) == 0 {
		// The target may live on under another name.
		branches, err := r.Repo.Refs(ctx, "refs/heads")
		if err != nil {
			return h, err
		}
		branches = slices.DeleteFunc(branches, func(ref gitops.Ref) bool { return strings.HasPrefix(ref.Name, "refs/heads/agentdeck/") })
		h.others = union(h.others, tipsOf(branches))
	}

	// The target may since have been amended or reset, with nobody looking.
	for _, target := range targets {
		former, err := r.tipsDuring(ctx, task, target.Name)
		if err != nil {
			return h, err
		}
		h.others = union(h.others, former)
	}

	var branches []string
	for _, dependency := range task.Dependencies {
		branches = append(branches, "refs/heads/"+dependency.Branch())
	}
	refs, err := r.Repo.Refs(ctx, branches...)
	h.others = union(h.others, tipsOf(refs))
	return h, err
}

// tipsDuring returns where the ref has stood since the task began.
func (r *Reviewer) tipsDuring(ctx context.Context, task *state.Task, ref string) ([]string, error) {
	tips, err := r.Repo.RecentTips(ctx, ref, task.CreatedAt)
	if err != nil || !slices.Contains(tips, task.Baseline) {
		return tips, err
	}
	// A reflog counts in whole seconds. Of the task's first, only what follows
	// the baseline is sure to be newer than the task.
	later, err := r.Repo.RecentTips(ctx, ref, task.CreatedAt.Add(time.Second))
	for i, tip := range slices.Backward(tips[:max(len(tips)-len(later), 0)]) {
		if tip == task.Baseline {
			return tips[i+1:], err
		}
	}
	return tips, err
}

// TargetTips returns where the target branch stands, and where its upstream
// does: work that was merged there has landed too. The first is the one to build
// on: the upstream where that is simply ahead, and else the target.
func (r *Reviewer) TargetTips(ctx context.Context, target string) ([]string, error) {
	refs, err := r.targetRefs(ctx, target)
	tips := tipsOf(refs)
	if err != nil || len(tips) < 2 {
		return tips, err
	}
	ahead, err := r.Repo.IsAncestor(ctx, tips[0], tips[1])
	if ahead {
		slices.Reverse(tips)
	}
	return tips, err
}

func (r *Reviewer) targetRefs(ctx context.Context, target string) ([]gitops.Ref, error) {
	branch, err := r.Repo.FindBranch(ctx, target)
	if err != nil || branch.ID == "" {
		return nil, err
	}
	if branch.Upstream == "" {
		return []gitops.Ref{branch}, nil
	}
	upstream, err := r.Repo.FirstRef(ctx, branch.Upstream)
	if upstream.ID == "" {
		return []gitops.Ref{branch}, err
	}
	return []gitops.Ref{branch, upstream}, nil
}

func tipsOf(refs []gitops.Ref) []string {
	var tips []string
	for _, ref := range refs {
		tips = union(tips, []string{ref.ID})
	}
	return tips
}
