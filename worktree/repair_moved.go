package worktree

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/moved"
	"github.com/git-deckent/git-deckent/internal/git/submodule"
	"github.com/git-deckent/git-deckent/state"
)

// Moved reports whether the repository, or only its checkout, has been moved or
// copied since the paths in the task's record were written.
func (m *Manager) Moved(task *state.Task) bool { return m.moveOf(task).Happened() }

func (m *Manager) moveOf(task *state.Task) moved.Move {
	record := moved.Record{GitDir: task.Repository, Home: task.Home, Root: task.Root, Path: task.Path}
	return moved.Since(record, m.repo.CommonDir, m.repo.MainDir)
}

// checkInPlace keeps a record's old paths from being used. In a copy of a
// repository they are the original's.
func (m *Manager) checkInPlace(task *state.Task) error {
	if !m.Moved(task) {
		return nil
	}
	return state.Refuse("task %s was made when this repository was at %s", task.ID, m.moveOf(task).From()).
		WithHint("bring the records up to date with 'git deckent doctor --fix'")
}

// Mend repairs a task after its repository has moved: it updates the paths in the
// record, and links the task's folder to git again if that link is broken. It changes
// none of the task's files but .git, and reports whether there was anything to do.
func (m *Manager) Mend(ctx context.Context, task *state.Task) (bool, error) {
	updated := *task
	move := m.moveOf(task)
	if move.Happened() {
		updated.Repository = m.repo.CommonDir
		updated.Home = move.Follow(task.Home)
		updated.Root = move.Follow(task.Root)
		if task.Path != "" {
			updated.Path = filepath.Join(updated.Root, task.ID.Name())
		}
	}
	unlinked := updated.Path != "" && task.State != state.Cleaned && gitops.Unlinked(updated.Path)
	if unlinked {
		if err := m.checkManaged(&updated); err != nil {
			return false, err
		}
		if err := m.withRegistry(ctx, func() error { return m.relink(ctx, &updated, task.Path) }); err != nil {
			return false, err
		}
	}
	if !move.Happened() {
		return unlinked, nil
	}
	if updated.Path != "" {
		if err := submodule.Rejoin(ctx, submodule.At(updated.Path)); err != nil {
			return false, err
		}
	}
	if err := errors.Join(m.dropMovedScratch(ctx, task.Repository, move), m.moveSprint(task, move)); err != nil {
		return false, err
	}
	_, err := m.store.EditTask(task.ID, func(t *state.Task) {
		t.Repository = updated.Repository
		t.Home = updated.Home
		t.Root = updated.Root
		t.Path = updated.Path
		if t.Recovery != nil {
			t.Recovery.Trash = move.Follow(t.Recovery.Trash)
		}
	})
	return err == nil, err
}

// relink joins a task's folder to the git directory that it has, or had at its former path.
func (m *Manager) relink(ctx context.Context, task *state.Task, formerly string) error {
	for _, path := range []string{task.Path, formerly} {
		if checkout, err := m.repo.Registered(path); err != nil {
			return err
		} else if checkout != nil {
			checkout.Dir = task.Path
			return checkout.Link()
		}
	}

	// Git has pruned it, so it gets a new one. That can only be made for an empty folder.
	temp, err := os.MkdirTemp(task.Root, ".repair-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	checkout, err := m.repo.AddWorktree(ctx, filepath.Join(temp, task.ID.Name()), task.Branch, "")
	if err != nil {
		return err
	}
	checkout.Dir = task.Path
	if err := checkout.LoadIndex(ctx, "HEAD"); err != nil {
		return errors.Join(err, m.repo.Unregister(filepath.Base(checkout.GitDir)))
	}
	return checkout.Link()
}

// dropMovedScratch deletes the scratch checkouts, whose names hold the repository's former path.
func (m *Manager) dropMovedScratch(ctx context.Context, formerly string, move moved.Move) error {
	worktrees, err := m.Worktrees(ctx)
	for _, candidate := range worktrees {
		name := filepath.Base(candidate.Dir)
		if !strings.HasPrefix(name, ".check-") || !strings.HasSuffix(name, "-"+state.RepoKey(formerly)) {
			continue
		}
		if formerly == m.repo.CommonDir && exists(candidate.Dir) {
			continue // only the checkout has moved, and this one was not in it
		}
		if dir := move.Follow(candidate.Dir); gitops.Unlinked(dir) {
			err = errors.Join(err, removeTree(dir))
		}
		err = errors.Join(err, m.unregister(ctx, candidate.Dir))
	}
	return err
}

// moveSprint updates the paths of the task's sprint, unless another task's repair already has.
func (m *Manager) moveSprint(task *state.Task, move moved.Move) error {
	if task.SprintID == "" {
		return nil
	}
	_, err := m.store.EditSprint(task.SprintID, func(s *state.Sprint) {
		if s.Home == task.Home {
			s.Home = move.Follow(s.Home)
			s.Root = move.Follow(s.Root)
		}
	})
	return err
}
