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
	// sifted ends the name of the folder in which what is to stay in the trash is gathered.
	sifted = ".sifted"
)

// trashFor returns a free place to which the task's folder can be renamed.
func (m *Manager) trashFor(task *state.Task) (string, error) {
	shelf, err := m.shelfFor(task.Root, trashShelf)
	return filepath.Join(shelf, uniqueName(task.ID.Name())), err
}

// slim takes out of a retired worktree what git can give back, and measures
// the rest. Whatever it does not positively know to be in git stays.
func (m *Manager) slim(ctx context.Context, task *state.Task, recovery *state.Recovery, removal *Removal) {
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
	err := m.sift(ctx, task, removal)
	if errors.Join(err, rejoin(recovery.Trash)) == nil && !exists(recovery.Trash) {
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

// sift moves the few things that git lacks out of a trashed worktree, and gives
// up the rest as a spare or as waste. [rejoin] follows, however far it got.
func (m *Manager) sift(ctx context.Context, task *state.Task, removal *Removal) error {
	trash := task.Recovery.Trash
	snap := removal.look.Snapshot
	for _, name := range snap.Strays(trash, removal.scannedAt.Add(-clockSlack), removal.uncertain) {
		from := filepath.Join(trash, name)
		to := filepath.Join(trash+sifted, name)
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
	if m.park(ctx, task.Root, trash, m.retiredGitDir(task.ID), removal.Spares) == nil {
		return nil
	}
	return m.throwAway(task.Root, trash, len(snap.Tracked))
}

// rejoin puts what was sifted out back under the trash's own name.
func rejoin(trash string) error {
	if trash == "" || !exists(trash+sifted) {
		return nil
	}
	return moveInto(trash+sifted, trash)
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

func (m *Manager) drop(task *state.Task, folders []string) (*state.Task, error) {
	if err := m.checkInPlace(task); err != nil {
		return nil, err
	}
	trash := task.Recovery.Trash
	if !strings.HasPrefix(filepath.Base(trash), task.ID.Name()+"-") || !strings.HasSuffix(filepath.Dir(trash), "trash") {
		return nil, state.Refuse("the record of task %s names %s, which is not its trash", task.ID, trash).
			WithHint("nothing was removed; fix the record in %s", m.store.Path("tasks"))
	}
	if err := rejoin(trash); err != nil {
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
	size, _ := measure(trash)
	return m.store.EditTask(task.ID, func(t *state.Task) {
		t.Recovery.Bulky = nil
		t.Recovery.TrashBytes = size
		if !exists(trash) {
			t.Recovery.Trash = ""
		}
	})
}
