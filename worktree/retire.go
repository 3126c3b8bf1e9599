package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
)

// What a task's Recovery can be in the middle of.
const (
	cleaning  = "clean"
	restoring = "restore"
)

// sparseList, in a retired git directory, names the files that were never on disk.
const sparseList = "deckent-sparse"

// retiredGitDir is where a cleaned worktree's git directory waits, with its
// HEAD, reflog, paused operation and submodules.
func (m *Manager) retiredGitDir(id state.TaskID) string {
	return filepath.Join(m.repo.CommonDir, "deckent", "retired", id.Name())
}

// Retire carries out a removal. It saves, records its intent, and only then
// moves things, each in one step; so it can be cut short anywhere and finished
// by another call.
func (m *Manager) Retire(ctx context.Context, removal *Removal) (*state.Task, error) {
	id := removal.Task.ID
	task, err := m.recordIntent(ctx, removal)
	if err != nil {
		return nil, fmt.Errorf("save task %s before cleaning it: %w", id, err)
	}

	ctx = context.WithoutCancel(ctx)
	if err := m.takeAway(ctx, task); err != nil {
		_, recordErr := m.store.EditTask(id, func(t *state.Task) {
			t.State = state.CleanupFailed
			t.Problem = err.Error()
		})
		return nil, state.Refuse("clean task %s: %v", id, errors.Join(err, recordErr)).
			WithHint("nothing is lost; once the cause is gone, finish with 'git deckent clean %s'", id)
	}
	recovery := *task.Recovery
	if removal.look != nil {
		m.shrinkTrash(ctx, task, &recovery, removal)
	}
	// Nothing is lost if this fails: the commits wait in the trash, and a purge tries again.
	removal.Notices, _ = m.rescueCommits(ctx, task, false)
	return m.store.EditTask(id, func(t *state.Task) { markCleaned(t, recovery) })
}

func markCleaned(task *state.Task, recovery state.Recovery) {
	if task.State == state.CleanupFailed {
		task.Problem = ""
	}
	recovery.Doing = ""
	task.State = state.Cleaned
	task.Recovery = &recovery
}

func (m *Manager) recordIntent(ctx context.Context, removal *Removal) (*state.Task, error) {
	task := removal.Task
	recovery := state.Recovery{StateBefore: task.State}
	if task.Recovery != nil {
		recovery = *task.Recovery
	}
	recovery.Doing = cleaning
	recovery.CleanedAt = time.Now().UTC()
	if removal.look != nil {
		if err := m.save(ctx, removal, &recovery); err != nil {
			return nil, err
		}
	}
	if look := removal.look; look != nil && exists(task.Path) {
		var err error
		removal.uncertain, err = look.Checkout.UncertainPaths(ctx, look.Snapshot)
		if err != nil {
			return nil, err
		}
		if err := takeInventory(removal); err != nil {
			return nil, err
		}
	}
	if task.Path != "" && exists(task.Path) {
		trash, err := m.trashFor(task)
		if err != nil {
			return nil, err
		}
		recovery.Trash = trash
	}
	return m.store.EditTask(task.ID, func(t *state.Task) { t.Recovery = &recovery })
}

// save puts all that git holds of the task under recovery refs.
func (m *Manager) save(ctx context.Context, removal *Removal, recovery *state.Recovery) error {
	look := removal.look
	id := removal.Task.ID
	work, err := m.reviewer.Save(ctx, look)
	if err != nil {
		return err
	}
	recovery.Branch = look.Snapshot.Branch
	recovery.BranchTip = removal.branchTip
	recovery.IndexTree = look.Head

	// One commit holds the index, and has as parents whatever else the
	// worktree's git directory alone refers to.
	var others []string
	if look.Checkout != nil {
		recovery.GitDirName = filepath.Base(look.Checkout.GitDir)
		others, err = look.Checkout.OwnReferences(ctx)
		if err != nil {
			return err
		}
		others = slices.DeleteFunc(others, func(commit string) bool { return commit == look.Head })
		if look.Snapshot.Staged && exists(filepath.Join(look.Checkout.GitDir, "index")) {
			recovery.IndexTree, err = look.Checkout.IndexTree(ctx)
			if err != nil {
				return err
			}
		}
		_ = os.Remove(filepath.Join(look.Checkout.GitDir, lostRefsFile)) // left by an earlier purge
		sparse := []byte(strings.Join(look.Snapshot.Sparse, "\x00"))
		if err := os.WriteFile(filepath.Join(look.Checkout.GitDir, sparseList), sparse, 0o600); err != nil {
			return err
		}
	}
	index := look.Head
	if recovery.IndexTree != look.Head || len(others) > 0 {
		index, err = m.repo.CommitTree(ctx, recovery.IndexTree+"^{tree}", "Index of task "+string(id), append([]string{look.Head}, others...)...)
		if err != nil {
			return err
		}
	}
	return m.repo.UpdateRefs(ctx, "deckent: clean",
		gitops.RefUpdate{Name: id.Ref("recovery/snapshot"), New: work.Snapshot},
		gitops.RefUpdate{Name: id.Ref("recovery/head"), New: look.Head},
		gitops.RefUpdate{Name: id.Ref("recovery/index"), New: index},
		gitops.RefUpdate{Name: id.Ref("recovery/branch"), New: removal.branchTip})
}

// takeAway moves the folder and the git directory aside, and deletes the
// branch. It skips what is already done.
func (m *Manager) takeAway(ctx context.Context, task *state.Task) error {
	if task.Path == "" {
		return nil
	}
	recovery := task.Recovery
	if exists(task.Path) {
		if err := os.Rename(task.Path, recovery.Trash); err != nil {
			return err
		}
	}
	return m.withRegistry(ctx, func() error {
		checkout, err := m.repo.Registered(task.Path)
		if err != nil {
			return err
		}
		if checkout != nil {
			retired := m.retiredGitDir(task.ID)
			if exists(retired) { // a restore could not use it, but it may hold a submodule's commits
				if err := os.Rename(retired, fmt.Sprintf("%s-%d", retired, time.Now().UnixMilli())); err != nil {
					return err
				}
			}
			if err := os.MkdirAll(filepath.Dir(retired), 0o700); err != nil {
				return err
			}
			if err := os.Rename(checkout.GitDir, retired); err != nil {
				return err
			}
		}

		branch, err := m.repo.FirstRef(ctx, "refs/heads/"+task.Branch)
		switch {
		case err != nil || branch.ID == "":
			return err
		case branch.ID != recovery.BranchTip:
			return fmt.Errorf("the branch %s has moved since it was saved; rename it to keep it", task.Branch)
		}
		if err := m.checkAlone(ctx, task); err != nil {
			return err
		}
		return m.repo.UpdateRefs(ctx, "deckent: clean", gitops.RefUpdate{Name: branch.Name, Old: branch.ID})
	})
}

// Interrupted reports whether a task's record shows a clean or restore under
// way. If nobody holds the task's lock, the record needs [Manager.Reconcile].
func Interrupted(task *state.Task) bool {
	return task.Recovery != nil && task.Recovery.Doing != "" && task.State != state.CleanupFailed
}

// Reconcile repairs the record of a task whose clean or restore was interrupted.
func (m *Manager) Reconcile(ctx context.Context, task *state.Task) (*state.Task, error) {
	if err := mergeKeptBack(task.Recovery.Trash); err != nil {
		return nil, err
	}
	gone := task.Path == ""
	if !gone {
		branch, err := m.repo.FirstRef(ctx, "refs/heads/"+task.Branch)
		if err != nil {
			return nil, err
		}
		gone = branch.ID == "" && !exists(task.Path)
	}
	return m.store.EditTask(task.ID, func(t *state.Task) {
		if gone {
			if t.Recovery.Trash != "" && exists(t.Recovery.Trash) {
				t.Recovery.TrashBytes, _ = measureFolder(t.Recovery.Trash)
			}
			markCleaned(t, *t.Recovery)
			return
		}
		t.State = state.CleanupFailed
		t.Problem = fmt.Sprintf("a %s was interrupted; finish it with 'git deckent %[1]s %s'", t.Recovery.Doing, t.ID)
	})
}
