package worktree

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/git-deckent/git-deckent/state"
)

// dropHalfAdded removes what git left of a checkout of ours that it was killed
// in the middle of adding. The caller holds the registry's lock.
func (m *Manager) dropHalfAdded() (err error) {
	for _, name := range m.halfAdded() {
		err = errors.Join(err, m.repo.Unregister(name))
	}
	return err
}

func (m *Manager) halfAdded() []string {
	return slices.DeleteFunc(m.repo.HalfAdded(), func(name string) bool {
		return !regexp.MustCompile(`^(task-\d+-\d+|-(check|warm)-.*-[0-9a-f]{8}\d*)$`).MatchString(name)
	})
}

// Recover repairs git's list of worktrees, by removing those that a crash left half made.
func (m *Manager) Recover(ctx context.Context) error {
	if len(m.halfAdded()) == 0 {
		return nil
	}
	return m.withRegistry(ctx, m.dropHalfAdded)
}

// ReconcileCreation repairs the record of a task whose process died while it was
// making the worktree. A checkout that never got all its files is removed, since
// the missing ones would look deleted by the task. The checkout of a sprint's task
// is removed too, so that the task can start again.
func (m *Manager) ReconcileCreation(ctx context.Context, task *state.Task) (*state.Task, error) {
	problem := "the worktree's creation was interrupted"
	checkout, err := m.repo.Registered(task.Path)
	if err != nil {
		return nil, err
	}
	made, err := m.repo.FirstRef(ctx, "refs/heads/"+task.Branch)
	if err != nil {
		return nil, err
	}
	filled := checkout != nil && exists(filepath.Join(checkout.GitDir, "index")) && exists(task.Path)
	untouched := made.ID == "" || made.ID == task.Baseline || slices.Contains(task.Lineage.Own, made.ID)
	if filled && task.SprintID == "" || !untouched || m.checkManaged(task) != nil {
		return m.store.EditTask(task.ID, func(t *state.Task) {
			t.State = state.WorktreeFailed
			t.Problem = problem
		})
	}

	// Someone may have put a file there since, so the folder is not deleted.
	if entries, _ := os.ReadDir(task.Path); slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() != ".git" }) {
		place, err := m.shelve(task.Root, trashShelf, task.Path)
		if err != nil {
			return nil, err
		}
		problem += "; what there was of it is in " + place
	}
	if err := m.removeCreated(ctx, task.ID, task.Path); err != nil {
		return nil, err
	}
	return m.store.EditTask(task.ID, func(t *state.Task) {
		forgetWorktree(t, problem)
		if t.SprintID != "" {
			t.State = state.Todo
		}
	})
}

// forgetWorktree fails a task whose worktree has been taken back. One of a sprint
// keeps what it inherited from outside that, since it may be started again.
func forgetWorktree(task *state.Task, problem string) {
	sprint, _ := task.ID.Numbers()
	inherited := slices.DeleteFunc(task.Lineage.Inherited, func(work state.Work) bool {
		from, _ := work.Task.Numbers()
		return task.SprintID == "" || from == sprint
	})
	task.State = state.Failed
	task.Problem = problem
	task.Path = ""
	task.Branch = ""
	task.Baseline = ""
	task.Port = 0
	task.Lineage = state.Lineage{Inherited: inherited}
}
