package worktree

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"
)

// A shelf is a folder to which checkouts are renamed.
const (
	trashShelf = "trash"
	spareShelf = "spares"
	// wasteShelf holds what is in git anyway, and only waits to be deleted.
	wasteShelf = "waste"
)

// quickToDelete is the number of files that take less time to delete than to hand to another process.
const quickToDelete = 500

func uniqueName(name string) string { return fmt.Sprintf("%s-%d", name, time.Now().UnixMicro()) }

// shelfFor makes the shelf that is on root's file system. The git directory is
// preferred, because "git clean" never reaches it.
func (m *Manager) shelfFor(root, name string) (string, error) {
	shelf := filepath.Join(m.repo.CommonDir, "deckent", name)
	if err := os.MkdirAll(shelf, 0o700); err != nil {
		return "", err
	}
	probe, err := os.MkdirTemp(root, ".probe-")
	if err != nil {
		return "", err
	}
	// A rename works only within one file system.
	moved := filepath.Join(shelf, filepath.Base(probe))
	if err := os.Rename(probe, moved); err == nil {
		_ = os.Remove(moved)
		return shelf, nil
	}
	shelf = filepath.Join(root, "."+name)
	err = errors.Join(os.Remove(probe), os.MkdirAll(shelf, 0o700))
	if err == nil && resolveLinks(shelf) != shelf {
		err = fmt.Errorf("%s is a symbolic link", shelf)
	}
	return shelf, err
}

// onShelf lists what we have put on a shelf, for checkouts under any of the roots.
func (m *Manager) onShelf(name string, roots []string) (paths []string) {
	shelves := []string{filepath.Join(m.repo.CommonDir, "deckent", name)}
	for _, root := range roots {
		if shelf := filepath.Join(root, "."+name); resolveLinks(shelf) == shelf {
			shelves = append(shelves, shelf)
		}
	}
	for i, shelf := range shelves {
		tag := m.shelfTag()
		if i == 0 {
			tag = "checkout" // all in our git directory is ours, wherever that once was
		}
		entries, _ := os.ReadDir(shelf)
		for _, entry := range entries {
			if ours, _ := filepath.Match(tag+"-*", entry.Name()); ours && entry.IsDir() {
				paths = append(paths, filepath.Join(shelf, entry.Name()))
			}
		}
	}
	return paths
}

// shelve renames dir to a new place on a shelf.
func (m *Manager) shelve(root, name, dir string) (string, error) {
	shelf, err := m.shelfFor(root, name)
	if err != nil {
		return "", err
	}
	place := filepath.Join(shelf, uniqueName(m.shelfTag()))
	return place, os.Rename(dir, place)
}

// shelfTag tells our folders from another repository's under the same root.
func (m *Manager) shelfTag() string {
	return fmt.Sprintf("checkout-%08x", crc32.ChecksumIEEE([]byte(m.repo.CommonDir)))
}

// throwAway gives up a folder with about that many files, none of which is anyone's work.
func (m *Manager) throwAway(root, dir string, files int) error {
	place, err := m.shelve(root, wasteShelf, dir)
	if err == nil && files < quickToDelete {
		_ = removeTree(place)
	}
	return err
}

// HasWaste reports whether [Manager.DeleteWaste] has anything to do.
func (m *Manager) HasWaste(roots ...string) bool { return len(m.onShelf(wasteShelf, roots)) > 0 }

// DeleteWaste deletes the checkouts that have been given up.
func (m *Manager) DeleteWaste(roots ...string) error {
	var all errgroup.Group
	all.SetLimit(2)
	for _, dir := range m.onShelf(wasteShelf, roots) {
		all.Go(func() error { return removeTree(dir) })
	}
	return all.Wait()
}
