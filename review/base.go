package review

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
)

// base is the commit from which a task's work is measured.
type base struct {
	commit string
	// made is true for a commit that was made to serve as the base.
	made  bool
	mixed bool
	// taken lists the commits of others that moved the base off the anchor.
	taken []string
}

// findBase works the base out afresh from the anchor each time, so that it
// also follows a task that undoes a merge or aborts a rebase.
func (r *Reviewer) findBase(ctx context.Context, look *Look) error {
	lineage := look.Task.Lineage
	found := base{commit: lineage.Anchor}
	own := lineage.Own
	var merging []string
	if look.Checkout != nil {
		merging = look.Checkout.Merging()
	}
	made, alone, err := r.hasOnlyOwnCommits(ctx, look)
	if err != nil {
		return err
	}
	own = union(own, made)
	if !alone || len(merging) > 0 {
		h, err := r.readHistory(ctx, look)
		if err != nil {
			return err
		}
		found, err = r.advanceBase(ctx, h, look.Head, look.Tree, merging...)
		if err != nil {
			return err
		}
		found, err = r.keepLandedWorkInView(ctx, h, look, found)
		if err != nil {
			return err
		}
		own = h.own
	}

	taken := union(lineage.Taken, found.taken)
	if found.made && len(taken) == len(lineage.Taken) {
		// Keep the id steady when the same base was made again.
		trees, err := r.Repo.Trees(ctx, found.commit, lineage.Base)
		if err != nil {
			return err
		}
		if trees[0] == trees[1] {
			found.commit = lineage.Base
		}
	}
	look.Base = found.commit
	look.Mixed = found.mixed
	if look.Base == lineage.Base && len(own) == len(lineage.Own) && len(taken) == len(lineage.Taken) {
		return nil
	}

	id := look.Task.ID
	if look.Base != lineage.Base {
		if err := r.Repo.UpdateRefs(ctx, "deckent: base", gitops.RefUpdate{Name: id.Ref("base"), New: look.Base}); err != nil {
			return err
		}
	}
	task, err := r.Store.EditTask(id, func(t *state.Task) {
		t.Lineage.Own = union(t.Lineage.Own, own)
		if t.Lineage.Anchor == lineage.Anchor {
			t.Lineage.Base = look.Base
			t.Lineage.Taken = union(t.Lineage.Taken, taken)
		}
	})
	if err == nil {
		look.Task = task
	}
	return err
}

// advanceBase moves the base from the anchor past every commit that head shares
// with others and that the task did not make. What is being merged is in the
// tree already, and so counts as head's.
func (r *Reviewer) advanceBase(ctx context.Context, h history, head, tree string, merging ...string) (base, error) {
	found := base{commit: h.anchor}
	var shared []string
	for _, commit := range append([]string{head}, merging...) {
		forks, err := r.Repo.MergeBases(ctx, commit, h.others...)
		if err != nil {
			return found, err
		}
		shared = union(shared, forks)
	}
	if len(shared) == 0 || slices.Equal(shared, []string{h.anchor}) {
		return found, nil
	}
	for {
		commits, err := r.Repo.Commits(ctx, shared, append([]string{h.anchor}, found.taken...))
		if err != nil {
			return found, err
		}
		i := slices.IndexFunc(commits, func(c gitops.Commit) bool { return !slices.Contains(h.own, c.ID) })
		if i < 0 {
			break
		}
		found, err = r.takeIn(ctx, found, commits[i].ID, head, tree)
		if err != nil {
			return found, err
		}
	}
	if len(found.taken) > 0 || slices.Contains(h.own, shared[0]) {
		return found, nil
	}

	// Nothing new came in, yet the task may have left behind what it inherited.
	if onTarget, err := r.finder().Contained(ctx, h.anchor, h.target); err != nil || onTarget {
		return found, err
	}
	if dropped, err := r.droppedInherited(ctx, h.anchor, h.anchor, shared[0], head, tree); err != nil || !dropped {
		return found, err
	}
	return base{commit: shared[0]}, nil
}

// takeIn returns the base for a task that now also has the commit.
func (r *Reviewer) takeIn(ctx context.Context, old base, commit, head, tree string) (base, error) {
	alone := base{commit: commit, mixed: old.mixed, taken: append(old.taken, commit)}
	forks, err := r.Repo.MergeBases(ctx, old.commit, commit)
	if err != nil || slices.Contains(forks, old.commit) {
		return alone, err
	}
	if len(forks) > 0 {
		if landed, err := r.finder().In(ctx, forks[0], old.commit, commit); err != nil || landed {
			return alone, err
		}
	}
	merged, err := r.Repo.MergeCommits(ctx, old.commit, commit)
	if err != nil || !merged.Clean() {
		alone.mixed = true
		return alone, err
	}
	if dropped, err := r.droppedInherited(ctx, old.commit, merged.Tree, commit, head, tree); err != nil || dropped {
		return alone, err
	}
	both := alone
	both.made = true
	both.commit, err = r.Repo.CommitTree(ctx, merged.Tree, "Base of a task", old.commit, commit)
	return both, err
}

// droppedInherited reports whether the task has dropped the inherited commit: it is out of
// head's history, and the work is smaller measured without it than with it.
func (r *Reviewer) droppedInherited(ctx context.Context, inherited, with, without, head, tree string) (bool, error) {
	if kept, err := r.Repo.IsAncestor(ctx, inherited, head); err != nil || kept {
		return false, err
	}
	var weights [2]int
	for i, from := range []string{with, without} {
		changes, err := r.Repo.Diff(ctx, from, tree)
		if err != nil {
			return false, err
		}
		size := SizeOf(changes)
		weights[i] = size.Files + size.Added + size.Removed
	}
	return weights[1] < weights[0], nil
}

// keepLandedWorkInView keeps the work in view when all of it has landed and the task has
// then caught up with the target, which would leave nothing to show.
func (r *Reviewer) keepLandedWorkInView(ctx context.Context, h history, look *Look, found base) (base, error) {
	if found.commit == h.anchor {
		return found, nil
	}
	if tree, err := r.Repo.Tree(ctx, found.commit); err != nil || tree != look.Tree {
		return found, err
	}
	earlier, err := r.earlierWork(ctx, h, look.Task.Lineage.Saved)
	if err != nil {
		return found, err
	}
	for _, work := range earlier {
		landed, err := r.finder().In(ctx, work.Base, work.Tree, found.commit)
		if err != nil {
			return found, err
		} else if !landed {
			continue
		}
		if work.Tree == look.Tree {
			return base{commit: work.Base, taken: found.taken}, nil
		}
		// Others' commits came along, so measure from the target less the work.
		without, err := r.Repo.Merge3(ctx, work.Tree, found.commit, work.Base)
		if err != nil || !without.Clean() {
			return base{commit: work.Base, mixed: true, taken: found.taken}, err
		}
		commit, err := r.Repo.CommitTree(ctx, without.Tree, "Base of a landed task", found.commit)
		return base{commit: commit, made: true, taken: found.taken}, err
	}
	return found, nil
}

// earlierWork returns the task's last commit and last saved snapshot as work,
// the newer first.
func (r *Reviewer) earlierWork(ctx context.Context, h history, saved state.Work) ([]state.Work, error) {
	var earlier []state.Work
	if saved.Snapshot != "" {
		earlier = append(earlier, saved)
	}
	last, err := r.Repo.ExistingCommits(ctx, h.own[max(len(h.own)-1, 0):])
	if err != nil || len(last) == 0 || last[0] == saved.Head {
		return earlier, err
	}
	tree, err := r.Repo.Tree(ctx, last[0])
	if err != nil {
		return nil, err
	}
	from, err := r.advanceBase(ctx, h, last[0], tree)
	return append([]state.Work{{Base: from.commit, Tree: tree}}, earlier...), err
}
