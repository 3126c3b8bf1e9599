package worktree

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/git-deckent/git-deckent/state"
)

const (
	// An ignored folder above bulkySize, such as node_modules, is kept in the
	// trash for bulkyLife. Everything else stays until it is purged.
	bulkySize = 10 << 20
	bulkyLife = 7 * 24 * time.Hour
	// clockSlack allows for file times that lag behind the clock.
	clockSlack = 20 * time.Millisecond
)

// trashFor returns a free place to which the task's folder can be renamed. The
// git directory is preferred, because "git clean" never reaches it.
func (m *Manager) trashFor(task *state.Task) (string, error) {
	name := fmt.Sprintf("%s-%d", task.ID.Name(), time.Now().UnixMilli())
	trash := filepath.Join(m.repo.CommonDir, "deckent", "trash")
	if err := os.MkdirAll(trash, 0o700); err != nil {
		return "", err
	}
	probe := filepath.Join(task.Root, "."+name)
	if err := os.Mkdir(probe, 0o700); err != nil {
		return "", err
	}
	if os.Rename(probe, filepath.Join(trash, name)) == nil {
		return filepath.Join(trash, name), os.Remove(filepath.Join(trash, name))
	}
	trash = filepath.Join(task.Root, ".trash") // another file system
	return filepath.Join(trash, name), errors.Join(os.Remove(probe), os.MkdirAll(trash, 0o700))
}

// slim deletes from a retired worktree what git can give back, and measures
// the rest. Whatever it does not positively know to be in git stays.
func (m *Manager) slim(id state.TaskID, recovery *state.Recovery, removal *Removal) {
	snap := removal.look.Snapshot
	if !snap.Staged && !snap.Flagged {
		_ = os.Remove(filepath.Join(m.retiredGitDir(id), "index"))
	}
	if recovery.Trash == "" {
		return
	}
	deleteCommitted(recovery.Trash, removal)
	_ = os.Remove(filepath.Join(recovery.Trash, ".git"))
	if os.Remove(recovery.Trash) == nil {
		recovery.Trash = ""
		return
	}

	recovery.TrashBytes, _ = measure(recovery.Trash)
	if recovery.TrashBytes <= bulkySize {
		return
	}
	for _, name := range snap.Ignored {
		if folder, isFolder := strings.CutSuffix(name, "/"); isFolder {
			if size, hasRepository := measure(filepath.Join(recovery.Trash, folder)); size > bulkySize && !hasRepository {
				recovery.Bulky = append(recovery.Bulky, folder)
			}
		}
	}
}

// deleteCommitted deletes the tracked files that had no change when they were
// scanned and have had none since, and the folders that this empties.
func deleteCommitted(dir string, removal *Removal) {
	snap, scannedAt := removal.look.Snapshot, removal.scannedAt.Add(-clockSlack)
	keep := map[string]bool{}
	for _, name := range slices.Concat(snap.Changed, snap.Ignored, removal.uncertain) {
		keep[name] = true
	}
	var committed []string
	folders := map[string]bool{}
	for _, name := range snap.Tracked {
		if keep[name] {
			continue
		}
		committed = append(committed, name)
		for folder := path.Dir(name); folder != "." && !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
		}
	}

	var workers errgroup.Group
	workers.SetLimit(8)
	for batch := range slices.Chunk(committed, 256) {
		workers.Go(func() error {
			for _, name := range batch {
				file := filepath.Join(dir, name)
				if info, err := os.Lstat(file); err == nil && !info.IsDir() && info.ModTime().Before(scannedAt) {
					_ = os.Remove(file)
				}
			}
			return nil
		})
	}
	_ = workers.Wait()
	for _, folder := range slices.Backward(slices.Sorted(maps.Keys(folders))) {
		if !keep[folder] {
			_ = os.Remove(filepath.Join(dir, folder)) // fails unless it is empty
		}
	}
}

// measure adds up the files below dir. What cannot be read counts as a repository.
func measure(dir string) (size int64, hasRepository bool) {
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
	size, _ := measure(task.Path)
	return size
}

// Expired reports whether a cleaned task has bulky folders whose week is over.
func Expired(task *state.Task, now time.Time) bool {
	return len(task.Recovery.Bulky) > 0 && now.Sub(task.Recovery.CleanedAt) >= bulkyLife
}

// Sweep deletes a cleaned task's bulky folders from the trash.
func (m *Manager) Sweep(task *state.Task) (*state.Task, error) {
	return m.drop(task, task.Recovery.Bulky)
}

// Purge deletes all that a cleaned task has in the trash. What git holds of it
// can still be restored.
func (m *Manager) Purge(task *state.Task) (*state.Task, error) {
	task, err := m.drop(task, []string{"."})
	if err != nil {
		return nil, err
	}
	return task, removeTree(filepath.Join(m.retiredGitDir(task.ID), "modules"))
}

func (m *Manager) drop(task *state.Task, folders []string) (*state.Task, error) {
	trash := task.Recovery.Trash
	if !strings.HasPrefix(filepath.Base(trash), task.ID.Name()+"-") || !strings.HasSuffix(filepath.Dir(trash), "trash") {
		return nil, state.Refuse("the record of task %s names %s, which is not its trash", task.ID, trash).
			WithHint("nothing was removed; mend the record in %s", m.store.Path("tasks"))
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
	size, _ := measure(trash)
	return m.store.EditTask(task.ID, func(t *state.Task) {
		t.Recovery.Bulky, t.Recovery.TrashBytes = nil, size
		if !exists(trash) {
			t.Recovery.Trash = ""
		}
	})
}
