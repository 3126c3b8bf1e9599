package worktree

import (
	"context"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/review"
)

// gatherSavedWork is for a task that worked in the user's own checkout, and has only its last snapshot.
func (m *Manager) gatherSavedWork(ctx context.Context, found *facts) error {
	look := review.SavedLook(found.task)
	size, err := m.reviewer.Size(ctx, look)
	landed, _ := m.reviewer.Landed(ctx, look) // after an error, it counts as not landed
	found.unlandedWork = size.Files > 0 && !landed
	return err
}

// gatherCheckout opens the task's checkout, and finds out whether git is using it.
func (m *Manager) gatherCheckout(ctx context.Context, removal *Removal, found *facts) error {
	task := removal.Task
	checkout, err := m.reviewer.Checkout(task)
	if !exists(task.Path) {
		found.lostFolder = err
		checkout, err = m.repo.Registered(task.Path)
	}
	if err != nil || checkout == nil {
		return err
	}
	removal.checkout = checkout
	found.locked = checkout.Locked()
	operation, err := checkout.Operation(ctx)
	if operation != "" {
		found.paused = append(found.paused, pausedOperation{name: operation, wayOut: checkout.WayOut(operation)})
	}
	return err
}

// gatherSnapshot finds what the task holds. It leaves the removal's look nil if that is nothing.
func (m *Manager) gatherSnapshot(ctx context.Context, removal *Removal, _ *facts) error {
	task := removal.Task
	if err := m.withRegistry(ctx, func() error { return m.checkAlone(ctx, task) }); err != nil {
		return err
	}
	branch, err := m.repo.FirstRef(ctx, "refs/heads/"+task.Branch)
	if err != nil {
		return err
	}
	removal.branchTip = branch.ID

	if exists(task.Path) {
		removal.look, err = m.reviewer.Look(ctx, task)
	} else {
		removal.look, err = m.lookWithoutFiles(ctx, removal)
	}
	return err
}

// lookWithoutFiles finds what is left of a task whose folder is gone: its
// commits, and the last snapshot if that was taken on top of them.
func (m *Manager) lookWithoutFiles(ctx context.Context, removal *Removal) (look *review.Look, err error) {
	task := removal.Task
	saved := task.Lineage.Saved
	snap := &gitops.Snapshot{Head: removal.branchTip, Branch: task.Branch}
	var checkout *gitops.Checkout
	if removal.checkout != nil {
		checkout = removal.checkout.WithoutFiles()
		snap.Head, err = checkout.Resolve(ctx, "HEAD")
		if err != nil {
			return nil, err
		}
		snap.Branch, err = checkout.Branch(ctx)
		if err != nil {
			return nil, err
		}
		snap.Staged = true // in doubt, keep the index
	}
	if snap.Head == "" {
		checkout = nil
		snap.Head = saved.Head
		snap.Branch = ""
	}
	if snap.Head == "" {
		return nil, nil
	}
	snap.Tree = saved.Tree
	if saved.Head != snap.Head {
		snap.Tree, err = m.repo.Tree(ctx, snap.Head)
		if err != nil {
			return nil, err
		}
	}
	return m.reviewer.Measure(ctx, task, checkout, snap)
}

// gatherUncommitted finds the uncommitted changes that have not landed.
func (m *Manager) gatherUncommitted(ctx context.Context, removal *Removal, found *facts) (err error) {
	look := removal.look
	if look == nil {
		return nil
	}
	found.uncommittedInner = removal.inner.uncommitted
	found.landed, err = m.reviewer.Landed(ctx, look)
	if !found.landed {
		found.uncommitted = look.Snapshot.Changed
		found.onlyPublished = removal.Task.Published != nil
		return err
	}
	// What the snapshot could not hold cannot have landed with it.
	for _, unsaved := range look.Snapshot.Unsaved {
		found.uncommitted = append(found.uncommitted, unsaved.Path)
	}
	return err
}

// gatherUnlanded finds the commits and the work that the target lacks.
func (m *Manager) gatherUnlanded(ctx context.Context, removal *Removal, found *facts) (err error) {
	look := removal.look
	if look == nil {
		return nil
	}
	found.unlandedCommits, err = m.reviewer.Stranded(ctx, look, removal.branchTip)
	if err != nil {
		return err
	}
	baseTree, err := m.repo.Tree(ctx, look.Base)
	found.empty = baseTree == look.Tree
	found.unlandedWork = !found.landed && !found.empty
	return err
}
