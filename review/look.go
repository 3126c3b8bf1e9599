// Package review answers questions about trees: where a task's work begins,
// what it changed, whether that is in scope, and whether it has landed. It
// never changes a checkout.
package review

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/moved"
	"github.com/git-deckent/git-deckent/internal/git/prepared"
	"github.com/git-deckent/git-deckent/internal/git/private"
	"github.com/git-deckent/git-deckent/state"
)

// Reviewer looks at the tasks of one repository.
type Reviewer struct {
	Repo  *gitops.Repo
	Store *state.Store
}

// Look is a task's work at one moment: the step from Base to Tree.
type Look struct {
	Task *state.Task
	Base string
	Tree string
	Head string
	// Mixed warns that no exact base exists, so the step may include others' work.
	Mixed bool
	// Prepared lists the files that Tree holds unchanged, although the checkout or set-up changed them.
	Prepared []string

	// Checkout and Snapshot are nil when the look comes from a saved snapshot.
	Checkout *gitops.Checkout
	Snapshot *gitops.Snapshot

	diff struct {
		once    sync.Once
		changes []gitops.FileChange
		err     error
	}
}

// Dirty reports whether the worktree has uncommitted changes.
func (l *Look) Dirty() bool { return l.Snapshot != nil && l.Snapshot.Dirty() }

// Checkout opens a task's worktree, or says how it is broken.
func (r *Reviewer) Checkout(task *state.Task) (*gitops.Checkout, error) {
	if task.State == state.Cleaned {
		return nil, state.Refuse("task %s has been cleaned", task.ID).WithHint("bring it back with 'git deckent restore %s'", task.ID)
	}
	if task.Here && task.Baseline != "" {
		return r.Repo.CheckoutAt(task.Home)
	}
	if task.Path == "" || task.State == state.CreatingWorktree {
		return nil, state.Refuse("task %s is %s and has no worktree", task.ID, task.State).
			WithHint("see where the tasks stand with 'git deckent list'")
	}
	checkout, err := r.Repo.CheckoutAt(task.Path)
	if err == nil {
		return checkout, nil
	}
	broken := state.Refuse("the worktree of task %s is broken: %v", task.ID, err)
	record := moved.Record{GitDir: task.Repository, Home: task.Home, Root: task.Root, Path: task.Path}
	if moved.Since(record, r.Repo.CommonDir, r.Repo.MainDir).Happened() {
		return nil, broken.WithHint("the repository has moved; bring the records up to date with 'git deckent doctor --fix'")
	}
	if _, err := os.Lstat(task.Path); err != nil {
		return nil, broken.WithHint("'git deckent clean %s' saves its commits, and 'git deckent restore %[1]s' checks them out again", task.ID)
	}
	return nil, broken.WithHint("fix it with 'git deckent doctor --fix', or move %s away and run 'git deckent clean %s'", task.Path, task.ID)
}

// Look takes a snapshot of the task's worktree and finds its base. For a
// cleaned task it shows what was saved, and likewise once a task in the user's
// checkout has ended, since what happens there afterwards is not its work.
func (r *Reviewer) Look(ctx context.Context, task *state.Task) (*Look, error) {
	if task.Lineage.Saved.Snapshot != "" && (task.Recovery != nil && !exists(task.Path) || task.Here && !task.State.Active()) {
		return SavedLook(task), nil
	}
	return r.LookNow(ctx, task)
}

// LookNow is [Reviewer.Look] that always takes a new snapshot.
func (r *Reviewer) LookNow(ctx context.Context, task *state.Task) (*Look, error) {
	checkout, err := r.Checkout(task)
	if err != nil {
		return nil, err
	}
	snap, err := checkout.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	return r.Measure(ctx, task, checkout, snap)
}

// SavedLook returns the task's work as it was last saved.
func SavedLook(task *state.Task) *Look {
	saved := task.Lineage.Saved
	return &Look{Task: task, Base: saved.Base, Tree: saved.Tree, Head: saved.Head}
}

// Measure finds the base for a snapshot of the task. The checkout is nil if
// nothing is left of it.
func (r *Reviewer) Measure(ctx context.Context, task *state.Task, checkout *gitops.Checkout, snap *gitops.Snapshot) (*Look, error) {
	look := &Look{Task: task, Tree: snap.Tree, Head: snap.Head, Checkout: checkout, Snapshot: snap}
	if task.Here {
		look.Base = task.Lineage.Base // every commit made there is on the target, so history tells nothing
		return look, nil
	}
	if err := r.findBase(ctx, look); err != nil {
		return nil, fmt.Errorf("find the base of task %s: %w", task.ID, err)
	}
	if err := r.showNewlyTracked(ctx, look); err != nil {
		return nil, err
	}
	if err := r.hidePrepared(ctx, look); err != nil {
		return nil, err
	}
	return look, r.hideStaleSubmodules(ctx, look)
}

// hidePrepared takes out of the look what the checkout and set-up have changed, and nobody since.
func (r *Reviewer) hidePrepared(ctx context.Context, look *Look) (err error) {
	if look.Checkout == nil || look.Checkout.Dir == look.Checkout.GitDir {
		return nil
	}
	look.Prepared, err = prepared.Hide(ctx, look.Checkout, look.Snapshot, look.Base)
	if err != nil || look.Tree == look.Snapshot.Tree {
		return err
	}
	look.Tree = look.Snapshot.Tree
	return r.findBase(ctx, look)
}

// showNewlyTracked takes the snapshot again if the base has come to track a file that was private.
func (r *Reviewer) showNewlyTracked(ctx context.Context, look *Look) error {
	if look.Checkout == nil || look.Base == look.Task.Baseline || look.Checkout.Dir == look.Checkout.GitDir {
		return nil
	}
	released, err := private.ReleaseTracked(ctx, r.finder().Objects(), look.Checkout.GitDir, look.Base)
	if err != nil || !released {
		return err
	}
	snap, err := look.Checkout.Snapshot(ctx)
	if err != nil {
		return err
	}
	*look.Snapshot = *snap // the caller holds it too
	look.Tree = snap.Tree
	look.Head = snap.Head
	return r.findBase(ctx, look)
}

// Save makes the look's snapshot a commit that git gc keeps, and records it.
func (r *Reviewer) Save(ctx context.Context, look *Look) (state.Work, error) {
	id := look.Task.ID
	saved := look.Task.Lineage.Saved
	work := state.Work{Task: id, Base: look.Base, Snapshot: saved.Snapshot, Tree: look.Tree, Head: look.Head}
	if work == saved {
		return work, nil
	}
	var err error
	if work.Tree != saved.Tree || work.Head != saved.Head {
		message := fmt.Sprintf("Snapshot of task %s: %s", id, look.Task.Title)
		work.Snapshot, err = r.Repo.CommitSnapshot(ctx, look.Snapshot, message)
		if err != nil {
			return work, err
		}
	}
	if err := r.Keep(ctx, work, "snapshot"); err != nil {
		return work, err
	}
	task, err := r.Store.EditTask(id, func(t *state.Task) { t.Lineage.Saved = work })
	if err == nil {
		look.Task = task
	}
	return work, err
}

// Keep holds both ends of the work under the task's refs of that name.
func (r *Reviewer) Keep(ctx context.Context, work state.Work, name string) error {
	return r.Repo.UpdateRefs(ctx, "deckent: "+name,
		gitops.RefUpdate{Name: work.Task.Ref(name), New: work.Snapshot},
		gitops.RefUpdate{Name: work.Task.Ref(name + "-base"), New: work.Base})
}

// union appends to a copy of list whatever of more it lacks.
func union(list, more []string) []string {
	list = slices.Clone(list)
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
