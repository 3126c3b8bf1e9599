package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
)

// Restore undoes a clean: the same path, files, index, HEAD and branch. Like a
// clean, it can be cut short anywhere and finished by another call.
func (m *Manager) Restore(ctx context.Context, task *state.Task) (*state.Task, []state.Message, error) {
	id, recovery := task.ID, task.Recovery
	if recovery == nil {
		return nil, nil, state.Refuse("task %s has not been cleaned, so there is nothing to restore", id).
			WithHint("see the cleaned tasks with 'git deckent list --all'")
	}
	hasFiles := task.Path != "" && task.Lineage.Saved.Snapshot != ""
	if hasFiles {
		if err := m.checkRestorable(ctx, task); err != nil {
			return nil, nil, err
		}
		if _, err := m.store.EditTask(id, func(t *state.Task) { t.Recovery.Doing = restoring }); err != nil {
			return nil, nil, err
		}
		if err := m.bringBack(context.WithoutCancel(ctx), task); err != nil {
			_, recordErr := m.store.EditTask(id, func(t *state.Task) { t.State, t.Problem = state.CleanupFailed, err.Error() })
			return nil, nil, state.Refuse("restore task %s: %v", id, errors.Join(err, recordErr)).
				WithHint("nothing is lost; once the cause is gone, finish with 'git deckent restore %s'", id)
		}
	}

	var notices []state.Message
	if slices.Contains(recovery.Dropped, ".") {
		notices = append(notices, state.Say("the trash was purged, so ignored files and nested repositories are not back"))
	} else if len(recovery.Dropped) > 0 {
		notices = append(notices, state.Say("these ignored folders were swept from the trash and are not back: %s", strings.Join(recovery.Dropped, ", ")))
	}
	err := m.withRegistry(context.WithoutCancel(ctx), func() (err error) {
		port := task.Port
		if hasFiles {
			if port, err = m.freePort(port); err != nil {
				return err
			}
		}
		task, err = m.store.EditTask(id, func(t *state.Task) {
			if t.State == state.CleanupFailed {
				t.Problem = ""
			}
			t.State, t.Recovery, t.Port = recovery.StateBefore, nil, port
			t.Prepared = t.Prepared && len(recovery.Dropped) == 0
		})
		return err
	})
	return task, notices, err
}

func (m *Manager) checkRestorable(ctx context.Context, task *state.Task) error {
	if err := m.checkManaged(task); err != nil {
		return err
	}
	recovery := task.Recovery
	waiting := recovery.Trash != "" && exists(recovery.Trash)
	if exists(task.Path) && (task.State == state.Cleaned || waiting) {
		// An empty folder, as a shell left behind may recreate, is no obstacle.
		if err := os.Remove(task.Path); err != nil {
			return state.Refuse("%s is in the way of task %s", task.Path, task.ID).WithHint("move it away, then try again")
		}
	}
	branch, err := m.repo.FirstRef(ctx, "refs/heads/"+task.Branch)
	if err == nil && task.State == state.Cleaned && branch.ID != "" && branch.ID != recovery.BranchTip {
		return state.Refuse("a new branch named %s is in the way", task.Branch).WithHint("rename it with 'git branch -m %s NEW-NAME'", task.Branch)
	}
	return err
}

func (m *Manager) bringBack(ctx context.Context, task *state.Task) error {
	if task.Recovery.Doing == cleaning && exists(task.Path) {
		return nil // the clean stopped before it had moved anything
	}
	var checkout *gitops.Checkout
	err := m.withRegistry(ctx, func() (err error) {
		if err := m.makeRoot(task.Root); err != nil {
			return err
		}
		if checkout, err = m.reregister(ctx, task); err != nil {
			return err
		}
		if trash := task.Recovery.Trash; trash != "" && exists(trash) {
			err = os.Rename(trash, task.Path)
		} else {
			err = os.MkdirAll(task.Path, 0o777)
		}
		if err != nil {
			return err
		}
		return checkout.Link()
	})
	if err != nil {
		return err
	}

	work := task.Lineage.Saved
	entries, err := m.repo.ListTree(ctx, work.Tree)
	if err != nil {
		return err
	}
	sparse := map[string]bool{}
	list, _ := os.ReadFile(filepath.Join(checkout.GitDir, sparseList))
	for name := range strings.SplitSeq(string(list), "\x00") {
		sparse[name] = true
	}
	var names []string
	for _, entry := range entries {
		if !sparse[entry.Path] {
			names = append(names, entry.Path)
		}
	}
	if err := checkout.WriteMissingFiles(ctx, work.Tree, names); err != nil {
		return err
	}
	return checkout.LoadIndex(ctx, task.Recovery.IndexTree)
}

// reregister gives git back the branch and the worktree's git directory.
func (m *Manager) reregister(ctx context.Context, task *state.Task) (*gitops.Checkout, error) {
	recovery := task.Recovery
	branch, err := m.repo.FirstRef(ctx, "refs/heads/"+task.Branch)
	if err == nil && branch.ID == "" && recovery.BranchTip != "" {
		err = m.repo.UpdateRefs(ctx, "deckent: restore",
			gitops.RefUpdate{Name: "refs/heads/" + task.Branch, New: recovery.BranchTip, Create: true})
	}
	if err != nil {
		return nil, err
	}
	if checkout, err := m.repo.Registered(task.Path); err != nil || checkout != nil {
		return checkout, err
	}

	retired := m.retiredGitDir(task.ID)
	if recovery.GitDirName == "" || !exists(retired) {
		// Git had already forgotten the worktree, so it gets a new git directory.
		name := ""
		if recovery.Branch == task.Branch {
			name = task.Branch
		}
		checkout, err := m.repo.AddWorktree(ctx, task.Path, name, task.Lineage.Saved.Head)
		if err != nil {
			return nil, err
		}
		return checkout, errors.Join(os.Remove(filepath.Join(task.Path, ".git")), os.Remove(task.Path))
	}

	gitDir := filepath.Join(m.repo.CommonDir, "worktrees", recovery.GitDirName)
	if exists(gitDir) {
		return nil, fmt.Errorf("another worktree uses %s", gitDir)
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(gitDir), 0o777), os.Rename(retired, gitDir)); err != nil {
		return nil, err
	}
	checkout := &gitops.Checkout{Repo: m.repo, Dir: task.Path, GitDir: gitDir}

	// Someone else's branch may have moved on, or be in use, since the clean.
	if recovery.Branch != "" && recovery.Branch != task.Branch {
		return checkout, checkout.WithoutFiles().Detach(ctx, task.Lineage.Saved.Head)
	}
	return checkout, nil
}
