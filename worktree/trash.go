package worktree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/state"
)

const (
	// An ignored folder above bulkySize, such as node_modules, is kept in the
	// trash for bulkyLife. Everything else stays until it is purged.
	bulkySize = 10 << 20
	bulkyLife = 7 * 24 * time.Hour
	// clockSlack allows for file times that lag behind the clock.
	clockSlack = 20 * time.Millisecond
	// keptSuffix ends the name of the folder in which what is to stay in the trash is gathered.
	keptSuffix = ".sifted"
)

// trashFor returns a free place to which the task's folder can be renamed.
func (m *Manager) trashFor(task *state.Task) (string, error) {
	shelf, err := m.shelfFor(task.Root, trashShelf)
	return filepath.Join(shelf, uniqueName(task.ID.Name())), err
}

// shrinkTrash takes out of a retired worktree what git can give back, and measures
// the rest. Whatever it does not positively know to be in git stays.
func (m *Manager) shrinkTrash(ctx context.Context, task *state.Task, recovery *state.Recovery, removal *Removal) {
	snap := removal.look.Snapshot
	gitDir := m.retiredGitDir(task.ID)
	// An index made anew knows no sizes, and git would read a huge file to compare it.
	if !snap.Staged && !snap.Flagged && len(snap.Unsaved) == 0 {
		_ = os.Remove(filepath.Join(gitDir, "index"))
	}
	defer dropPristine(gitDir)
	if recovery.Trash == "" {
		return
	}
	err := m.keepOnlyUnsaved(ctx, task, removal)
	err = errors.Join(err, mergeKeptBack(recovery.Trash))
	if err == nil && !exists(recovery.Trash) {
		recovery.Trash = ""
		return
	}

	recovery.TrashBytes, _ = measureFolder(recovery.Trash)
	if recovery.TrashBytes <= bulkySize {
		return
	}
	for _, name := range snap.Ignored {
		if folder, isFolder := strings.CutSuffix(name, "/"); isFolder {
			if size, hasRepository := measureFolder(filepath.Join(recovery.Trash, folder)); size > bulkySize && !hasRepository {
				recovery.Bulky = append(recovery.Bulky, folder)
			}
		}
	}
}

// keepOnlyUnsaved sets aside the few files of a trashed worktree that git lacks. The
// rest becomes a spare, or is deleted. The caller runs [mergeKeptBack], even after an error.
func (m *Manager) keepOnlyUnsaved(ctx context.Context, task *state.Task, removal *Removal) error {
	trash := task.Recovery.Trash
	snap := removal.look.Snapshot
	for _, name := range snap.Strays(trash, removal.scannedAt.Add(-clockSlack), removal.uncertain) {
		from := filepath.Join(trash, name)
		to := filepath.Join(trash+keptSuffix, name)
		if !exists(from) {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
			return err
		}
		if err := os.Rename(from, to); err != nil {
			return err
		}
	}
	if err := m.offerAsSpare(ctx, task.Root, trash, m.retiredGitDir(task.ID), removal.Spares); err == nil {
		return nil
	}
	return m.throwAway(task.Root, trash, len(snap.Tracked))
}

// mergeKeptBack moves the files that [Manager.keepOnlyUnsaved] set aside back into the trash folder.
func mergeKeptBack(trash string) error {
	if trash == "" || !exists(trash+keptSuffix) {
		return nil
	}
	return moveInto(trash+keptSuffix, trash)
}

func moveInto(from, to string) error {
	if !exists(to) {
		return os.Rename(from, to)
	}
	entries, err := os.ReadDir(from)
	for _, entry := range entries {
		err = errors.Join(err, moveInto(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())))
	}
	if err != nil {
		return err
	}
	return os.Remove(from)
}

// measureFolder adds up the files below dir. What cannot be read counts as a repository.
func measureFolder(dir string) (size int64, hasRepository bool) {
	_ = filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			hasRepository = true
			return nil
		}
		bare := entry.Name() == "objects" && exists(filepath.Join(filepath.Dir(file), "HEAD"))
		hasRepository = hasRepository || bare || slices.Contains([]string{".git", ".hg", ".jj", ".svn"}, entry.Name())
		if info, err := entry.Info(); err == nil && !entry.IsDir() {
			size += info.Size()
		}
		return nil
	})
	return size, hasRepository
}

// DiskUse returns how many bytes a task's worktree takes.
func DiskUse(task *state.Task) int64 {
	if task.Path == "" {
		return 0
	}
	size, _ := measureFolder(task.Path)
	return size
}

// Expired reports whether a cleaned task has bulky folders whose week is over.
func Expired(task *state.Task, now time.Time) bool {
	return len(task.Recovery.Bulky) > 0 && now.Sub(task.Recovery.CleanedAt) >= bulkyLife
}

// Sweep deletes a cleaned task's bulky folders from the trash.
func (m *Manager) Sweep(task *state.Task) (*state.Task, error) {
	return m.deleteFromTrash(task, task.Recovery.Bulky)
}

func (m *Manager) deleteFromTrash(task *state.Task, folders []string) (*state.Task, error) {
	if err := m.checkInPlace(task); err != nil {
		return nil, err
	}
	trash := task.Recovery.Trash
	if !strings.HasPrefix(filepath.Base(trash), task.ID.Name()+"-") || !strings.HasSuffix(filepath.Dir(trash), "trash") {
		return nil, state.Refuse("the record of task %s names %s, which is not its trash", task.ID, trash).
			WithHint("nothing was removed; fix the record in %s", m.store.Path("tasks"))
	}
	if err := mergeKeptBack(trash); err != nil {
		return nil, err
	}
	// Recorded first, so that a restore never promises what is half deleted.
	if _, err := m.store.EditTask(task.ID, func(t *state.Task) {
		t.Recovery.Dropped = append(t.Recovery.Dropped, folders...)
	}); err != nil {
		return nil, err
	}
	for _, folder := range folders {
		if !filepath.IsLocal(folder) {
			continue
		}
		if err := removeTree(filepath.Join(trash, folder)); err != nil {
			return nil, fmt.Errorf("empty the trash of task %s: %w", task.ID, err)
		}
	}
	_ = os.Remove(trash)
	size, _ := measureFolder(trash)
	return m.store.EditTask(task.ID, func(t *state.Task) {
		t.Recovery.Bulky = nil
		t.Recovery.TrashBytes = size
		if !exists(trash) {
			t.Recovery.Trash = ""
		}
	})
}
