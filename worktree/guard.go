package worktree

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// Consent is how much the user has said about cleaning a task.
type Consent int

// The degrees of consent.
const (
	// Unnamed cleans only work that has landed, is empty or was marked done.
	Unnamed Consent = iota
	// Named also cleans commits that have not landed.
	Named
	// Discard also cleans uncommitted changes and a paused git operation.
	Discard
)

// Removal is a clean that has passed every guard.
type Removal struct {
	Task *state.Task
	// Unlanded is true if the task has work that only a restore will show again.
	Unlanded bool
	// Spares is how many spare checkouts to have. The worktree becomes one if there are fewer.
	Spares int
	// Ignored lists the ignored files that were written in the worktree.
	Ignored []string
	// Notices is what [Manager.Retire] has to tell the user.
	Notices []state.Message

	look      *review.Look     // nil if there is nothing to save
	checkout  *gitops.Checkout // nil if git does not know the worktree
	uncertain []string         // tracked files that git may hold only a part of
	inner     innerWork
	branchTip string
	scannedAt time.Time
}

// Guard decides whether a task may be cleaned, and changes nothing. A guard
// that cannot run refuses like one that fails.
func (m *Manager) Guard(ctx context.Context, task *state.Task, consent Consent) (*Removal, error) {
	id := task.ID
	removal := &Removal{Task: task, scannedAt: time.Now()}
	switch {
	case task.State == state.Cleaned:
		return nil, state.Refuse("task %s is already cleaned", id).WithHint("bring it back with 'git deckent restore %s'", id)
	case task.Recovery != nil && task.Recovery.Doing == restoring:
		return nil, state.Refuse("task %s is half restored", id).WithHint("finish that first with 'git deckent restore %s'", id)
	case !task.State.Finished() && task.State != state.CleanupFailed:
		return nil, state.Refuse("task %s is %s, not finished", id, task.State).
			WithHint("wait for it with 'git deckent wait %s', or stop it with 'git deckent kill %[1]s'", id)
	case task.Here && consent == Unnamed && task.State != state.Done && task.Lineage.Saved.Snapshot != "":
		look := review.SavedLook(task)
		size, err := m.reviewer.Size(ctx, look)
		if landed, _ := m.reviewer.Landed(ctx, look); err == nil && size.Files > 0 && !landed {
			return nil, state.Refuse("task %s has work that has not landed", id).WithHint("close its record with 'git deckent clean %s'", id)
		}
		return removal, err
	case task.Path == "":
		return removal, nil
	}
	if err := m.checkManaged(task); err != nil {
		return nil, err
	}
	if task.State == state.CleanupFailed && !exists(task.Path) {
		removal.Unlanded = true
		return removal, nil // all was saved before the folder went
	}

	if err := m.inspect(ctx, removal, consent); err != nil {
		return nil, err
	}
	if removal.look == nil {
		return removal, nil
	}
	if err := m.inspectInner(ctx, removal, consent); err != nil {
		return nil, err
	}
	if err := m.weigh(ctx, removal, consent); err != nil {
		return removal, err
	}
	var err error
	removal.Ignored, err = writtenIgnored(ctx, removal.look)
	return removal, err
}

// checkManaged refuses a record that has come to name what is not ours.
func (m *Manager) checkManaged(task *state.Task) error {
	id := task.ID
	if err := m.checkInPlace(task); err != nil {
		return err
	}
	if !filepath.IsAbs(task.Root) || task.Path != filepath.Join(task.Root, id.Name()) ||
		task.Branch != id.Branch() || task.Path == m.repo.MainDir || task.Path == task.Home {
		return state.Refuse("the record of task %s names %s and %s, which are not its managed path and branch", id, task.Path, task.Branch).
			WithHint("nothing was removed; fix the record in %s", m.store.Path("tasks"))
	}
	if resolveLinks(task.Path) != task.Path {
		return state.Refuse("the worktree of task %s is reached through a symbolic link: %s", id, task.Path).
			WithHint("put the real folder back, or remove the link")
	}
	return nil
}

// inspect finds what the task holds, and refuses a worktree that is in use.
func (m *Manager) inspect(ctx context.Context, removal *Removal, consent Consent) (err error) {
	task := removal.Task
	hasFiles := exists(task.Path)
	if hasFiles || consent == Unnamed {
		removal.checkout, err = m.reviewer.Checkout(task)
	} else {
		removal.checkout, err = m.repo.Registered(task.Path)
	}
	if err != nil {
		return err
	}
	if checkout := removal.checkout; checkout != nil {
		if checkout.Locked() {
			return state.Refuse("the worktree of task %s is locked", task.ID).WithHint("unlock it with 'git worktree unlock %s'", task.Path)
		}
		if operation, err := checkout.Operation(ctx); err != nil {
			return err
		} else if operation != "" && consent != Discard {
			return state.Refuse("task %s has a git %s in progress", task.ID, operation).
				WithHint("%s, or set it aside with 'git deckent clean %s --discard'", checkout.WayOut(operation), task.ID)
		}
	}
	if err := m.withRegistry(ctx, func() error { return m.checkAlone(ctx, task) }); err != nil {
		return err
	}
	branch, err := m.repo.FirstRef(ctx, "refs/heads/"+task.Branch)
	if err != nil {
		return err
	}
	removal.branchTip = branch.ID

	if hasFiles {
		removal.look, err = m.reviewer.Look(ctx, task)
	} else {
		removal.look, err = m.lookWithoutFiles(ctx, removal)
	}
	return err
}

// checkAlone refuses a task whose branch or folder another worktree depends on.
// Git prunes a worktree whose folder has gone, with its index and its commits.
func (m *Manager) checkAlone(ctx context.Context, task *state.Task) error {
	worktrees, err := m.repo.Worktrees(ctx)
	for _, other := range worktrees {
		switch {
		case other.Dir == task.Path:
		case other.Branch == task.Branch:
			return state.Refuse("the branch of task %s is checked out in %s", task.ID, other.Dir).WithHint("switch to another branch there first")
		case Inside(other.Dir, task.Path) && exists(other.Dir):
			return state.Refuse("task %s holds another worktree, %s", task.ID, other.Dir).
				WithHint("take it out with 'git worktree move' or 'git worktree remove'")
		}
	}
	return err
}

// lookWithoutFiles finds what is left of a task whose folder is gone: its
// commits, and the last snapshot if that was taken on top of them.
func (m *Manager) lookWithoutFiles(ctx context.Context, removal *Removal) (look *review.Look, err error) {
	task := removal.Task
	saved := removal.Task.Lineage.Saved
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

// weigh refuses work that has not landed, as far as the consent leaves it standing.
func (m *Manager) weigh(ctx context.Context, removal *Removal, consent Consent) error {
	look := removal.look
	id := removal.Task.ID
	landed, err := m.reviewer.Landed(ctx, look)
	if err != nil {
		return err
	}
	uncommitted := look.Snapshot.Changed
	if landed {
		uncommitted = nil
		for _, unsaved := range look.Snapshot.Unsaved {
			uncommitted = append(uncommitted, unsaved.Path)
		}
	}
	if len(uncommitted) > 0 && consent != Discard {
		return state.Refuse("task %s has uncommitted changes that have not landed: %s", id, someOf(uncommitted)).
			WithHint("see them with 'git deckent review %s'; 'git deckent clean %[1]s --discard' cleans anyway, and keeps them for 'restore'", id)
	}
	uncommitted = slices.Concat(uncommitted, removal.inner.uncommitted)
	if len(uncommitted) > 0 && consent != Discard {
		return state.Refuse("task %s has uncommitted changes in a submodule's folder, which no review shows: %s", id, someOf(uncommitted)).
			WithHint("commit them or move them out of %s; 'git deckent clean %s --discard' cleans anyway, and leaves them in the trash", removal.Task.Path, id)
	}

	stranded, err := m.reviewer.Stranded(ctx, look, removal.branchTip)
	if err != nil {
		return err
	}
	baseTree, err := m.repo.Tree(ctx, look.Base)
	if err != nil {
		return err
	}
	empty := baseTree == look.Tree
	removal.Unlanded = len(uncommitted) > 0 || stranded > 0 || !landed && !empty
	if consent != Unnamed || removal.Task.State == state.Done {
		return nil
	}
	const anyway = "clean it anyway with 'git deckent clean %s'; 'restore' brings it back"
	switch {
	case stranded > 0:
		return state.Refuse("task %s has %d commit(s) that have not landed", id, stranded).WithHint(anyway, id)
	case removal.Unlanded:
		return state.Refuse("task %s has work that has not landed", id).WithHint(anyway, id)
	case empty && removal.Task.State == state.Open:
		return state.Refuse("task %s is open and has no change yet", id).WithHint(anyway, id)
	}
	return nil
}

func someOf(paths []string) string {
	const shown = 8
	if len(paths) <= shown {
		return strings.Join(paths, ", ")
	}
	return fmt.Sprintf("%s, +%d", strings.Join(paths[:shown], ", "), len(paths)-shown)
}
