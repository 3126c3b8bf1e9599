package gitops

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// staging is what an index needs in order to match the disk.
type staging struct{ remove, add, repositories []string }

// sortChanges decides what to do with each change, and notes it in snap.
func (c *Checkout) sortChanges(snap *Snapshot, found status, private map[string]bool) staging {
	var todo staging
	for _, entry := range found.entries {
		path := strings.TrimSuffix(entry.path, "/")
		if private[path] {
			snap.Ignored = append(snap.Ignored, path)
			continue
		}
		snap.Changed = append(snap.Changed, path)
		if entry.dirtyInside {
			snap.Unsaved = append(snap.Unsaved, Unsaved{path, "uncommitted changes inside a submodule"})
		}
		if entry.onDisk == '.' {
			continue
		}
		// Status does not tell what took a tracked file's place, so look.
		info, err := os.Lstat(filepath.Join(c.Dir, path))
		folder := err == nil && info.IsDir() && !entry.submodule
		switch reason := c.cannotSave(path); {
		case entry.onDisk != '?' && c.beyondLink(path):
			todo.remove = append(todo.remove, path)
		case folder:
			todo.remove = append(todo.remove, path)
			if _, err := os.Lstat(filepath.Join(c.Dir, path, ".git")); err == nil {
				todo.repositories = append(todo.repositories, path)
			}
		case entry.onDisk == 'D':
			todo.remove = append(todo.remove, path)
		case reason != "":
			snap.Unsaved = append(snap.Unsaved, Unsaved{path, reason})
		default:
			todo.add = append(todo.add, path)
		}
	}
	for _, path := range found.unreadable {
		snap.Changed = append(snap.Changed, path)
		snap.Unsaved = append(snap.Unsaved, Unsaved{path, "not readable"})
	}
	for _, path := range snap.Tracked {
		if private[path] {
			todo.remove = append(todo.remove, path)
		}
	}
	return todo
}

// beyondLink reports whether a symbolic link has replaced one of the path's folders.
func (c *Checkout) beyondLink(path string) bool {
	for dir := filepath.Dir(path); dir != "."; dir = filepath.Dir(dir) {
		if info, err := os.Lstat(filepath.Join(c.Dir, dir)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return true
		}
	}
	return false
}

// cannotSave says why a file cannot go into a tree, or returns "".
func (c *Checkout) cannotSave(path string) string {
	file := filepath.Join(c.Dir, path)
	info, err := os.Lstat(file)
	switch {
	case err != nil, info.IsDir(), info.Mode()&fs.ModeSymlink != 0:
		return ""
	case !info.Mode().IsRegular():
		return "not a regular file"
	case info.Size() > maxFileSize:
		return fmt.Sprintf("larger than %d MiB", maxFileSize>>20)
	}
	opened, err := os.Open(file)
	if errors.Is(err, fs.ErrPermission) {
		return "not readable"
	}
	_ = opened.Close()
	return ""
}

func (x *privateIndex) stage(ctx context.Context, snap *Snapshot, todo staging) error {
	if err := x.update(ctx, todo.remove, "--force-remove"); err != nil {
		return err
	}
	if err := x.update(ctx, todo.add, "--add", "--remove", "--replace"); err != nil {
		return err
	}
	for _, path := range todo.repositories {
		reason := "a nested repository, of which only the commit id is recorded"
		if err := x.update(ctx, []string{path}, "--add", "--replace"); err != nil {
			reason = "a nested repository with no commit"
		}
		snap.Unsaved = append(snap.Unsaved, Unsaved{path, reason})
	}
	return nil
}
