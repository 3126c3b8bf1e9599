// Package private keeps the list of a checkout's private files: those that were
// copied in, and that no snapshot may hold.
package private

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/internal/git/gitdir"
	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// listFile lies in the checkout's git directory, and so goes wherever that goes.
const listFile = "deckent-private"

// Read returns the private files of the checkout that has the git directory.
func Read(gitDir string) ([]string, error) {
	data, err := os.ReadFile(filepath.Join(gitDir, listFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return gitcmd.SplitEnded(string(data), "\x00"), nil
}

// Write replaces the list.
func Write(gitDir string, paths []string) error {
	return gitdir.Replace(gitDir, listFile, []byte(gitcmd.JoinEnded(paths, "\x00")))
}

// ReleaseTracked takes the files that base tracks off the list, and reports
// whether there were any. Left out of a snapshot, they would read as deleted.
func ReleaseTracked(ctx context.Context, store objects.Store, gitDir, base string) (bool, error) {
	paths, err := Read(gitDir)
	if err != nil || len(paths) == 0 {
		return false, err
	}
	tracked, err := store.Files(ctx, base)
	if err != nil {
		return false, err
	}
	remaining := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return tracked[path].Exists() })
	if len(remaining) == len(paths) {
		return false, nil
	}
	return true, Write(gitDir, remaining)
}

// WithoutCopies returns the paths, less the private files of the checkout in dir
// that are exactly as the tree has them. Writing those out anew loses nothing.
func WithoutCopies(ctx context.Context, store objects.Store, dir, gitDir, tree string, paths []string) ([]string, error) {
	copied, err := Read(gitDir)
	if err != nil || len(copied) == 0 {
		return paths, err
	}
	tracked, err := store.Files(ctx, tree)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		if !slices.Contains(copied, path) || !tracked[path].Regular() {
			return false
		}
		wanted, err := store.Content(ctx, tracked[path])
		found, readErr := os.ReadFile(filepath.Join(dir, path))
		return err == nil && readErr == nil && string(found) == wanted
	}), nil
}
