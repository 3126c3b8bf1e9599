package worktree

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/submodule"
	"github.com/git-deckent/git-deckent/state"
)

// Restore undoes a clean: the same path, files, index, HEAD and branch. Like a
// clean, it can be cut short anywhere and finished by another call.
func (m *Manager) Restore(ctx context.Context, task *state.Task) (*state.Task, []state.Message, error) {
	id := task.ID
	recovery := task.Recovery
	if recovery == nil {
		return nil, nil, state.Refuse("task %s has not been cleaned, so there is nothing to restore", id).
			WithHint("see the cleaned tasks with 'git deckent list --all'")
	}
	hasFiles := task.Path != "" && task.Lineage.Saved.Snapshot != ""
	var lost losses
	if hasFiles {
		if err := m.checkRestorable(ctx, task); err != nil {
			return nil, nil, err
		}
		lost = m.findLosses(task)
		if _, err := m.store.EditTask(id, func(t *state.Task) { t.Recovery.Doing = restoring }); err != nil {
			return nil, nil, err
		}
		if err := m.bringBack(context.WithoutCancel(ctx), task); err != nil {
			_, recordErr := m.store.EditTask(id, func(t *state.Task) {
				t.State = state.CleanupFailed
				t.Problem = err.Error()
			})
			return nil, nil, state.Refuse("restore task %s: %v", id, errors.Join(err, recordErr)).
				WithHint("nothing is lost; once the cause is gone, finish with 'git deckent restore %s'", id)
		}
	}

	var notices []state.Message
	if hasFiles {
		notices = m.refillSubmodules(ctx, task, lost)
		notices = append(notices, lost.report(task)...)
		notices = append(notices, m.reportNested(ctx, task, lost.nested)...)
		notices = append(notices, reportLostRefs(lost.refs)...)
		notices = append(notices, m.reportDetached(ctx, task)...)
	} else if task.Path != "" {
		notices = append(notices, state.Say("task %s had lost its folder and its branch before it was cleaned, so only its record is back", id))
	}
	err := m.withRegistry(context.WithoutCancel(ctx), func() (err error) {
		port := task.Port
		if hasFiles {
			port, err = m.freePort(port)
			if err != nil {
				return err
			}
		}
		task, err = m.store.EditTask(id, func(t *state.Task) {
			if t.State == state.CleanupFailed {
				t.Problem = ""
			}
			t.State = recovery.StateBefore
			t.Recovery = nil
			t.Port = port
			t.Prepared = t.Prepared && len(recovery.Dropped) == 0 && !lost.trash && len(lost.files) == 0
		})
		return err
	})
	return task, notices, err
}

func (m *Manager) checkRestorable(ctx context.Context, task *state.Task) error {
	if err := m.checkManaged(task); err != nil {
		return err
	}
	saved, err := m.repo.ExistingCommits(ctx, []string{task.Lineage.Saved.Snapshot})
	if err != nil {
		return err
	}
	if len(saved) == 0 {
		return state.Refuse("git no longer has the work that was saved of task %s", task.ID).
			WithHint("start afresh with 'git deckent retry %s --run'", task.ID)
	}
	recovery := task.Recovery
	if err := mergeKeptBack(recovery.Trash); err != nil {
		return err
	}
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
		checkout, err = m.reregister(ctx, task)
		if err != nil {
			return err
		}
		if err := m.leaveStaleBranch(ctx, task, checkout); err != nil {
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

	// The checkout may have moved since the clean.
	if err := submodule.Rejoin(ctx, submodule.At(task.Path)); err != nil {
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
	if err := checkout.WriteEmptyBlob(ctx); err != nil {
		return err
	}
	return checkout.LoadIndex(ctx, task.Recovery.IndexTree)
}
