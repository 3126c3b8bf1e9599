package gitops

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/internal/git/spelling"
	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// Git replaces a file by deleting it, creating it and then writing it. When it
// is killed or the disk fills, it leaves torn files: missing, or holding only
// the beginning of their content. Those must not be taken for someone's edits.

// CompleteTorn writes out the files that an interrupted switch from one tree to
// another left torn. It returns the paths that now are as in the second tree.
func (c *Checkout) CompleteTorn(ctx context.Context, from, to string) ([]string, error) {
	status, err := c.Repo.statusBetween(ctx, from, to)
	if err != nil {
		return nil, err
	}
	own, err := c.copyIndex()
	if err != nil {
		return nil, err
	}
	defer own.remove()
	entries, err := own.entries(ctx)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.skipWorktree {
			delete(status, entry.path)
		}
	}
	var paths, deleted []string
	for name, letter := range status {
		if letter == "D" {
			deleted = append(deleted, name)
			continue
		}
		// A new file that is missing has simply not been reached.
		if _, err := os.Lstat(filepath.Join(c.Dir, name)); err == nil || letter != "A" && errors.Is(err, fs.ErrNotExist) {
			paths = append(paths, name)
		}
	}
	written, err := c.rewriteTorn(ctx, to, paths)
	// Where the disk ignores case, writing README.md has done away with readme.md.
	return append(written, spelling.DiskAt(c.Dir).Displaced(deleted, written)...), err
}

// rewriteTorn writes those of the paths from tree that are missing, or hold
// nothing but what the tree's file begins with. It returns them.
func (c *Checkout) rewriteTorn(ctx context.Context, tree string, paths []string) ([]string, error) {
	index, err := c.emptyIndex()
	if err != nil {
		return nil, err
	}
	defer index.remove()
	if err := index.git("read-tree", tree).Run(ctx); err != nil {
		return nil, err
	}
	whole := filepath.Join(index.dir, "files")
	if err := index.git("checkout-index", "--prefix="+filepath.ToSlash(whole)+"/", "-z", "--stdin").Input(gitcmd.JoinEnded(paths, "\x00")).Run(ctx); err != nil {
		return nil, err
	}
	paths = slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return !begins(filepath.Join(whole, name), filepath.Join(c.Dir, name)) })
	return paths, index.git("checkout-index", "--force", "-z", "--stdin").Input(gitcmd.JoinEnded(paths, "\x00")).Shielded().Run(ctx)
}

// begins reports whether the file part is missing, or is how the file whole begins.
func begins(whole, part string) bool {
	info, err := os.Lstat(part)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	if target, err := os.Readlink(whole); err == nil {
		other, _ := os.Readlink(part)
		return other == target
	}
	if !info.Mode().IsRegular() {
		return false
	}
	all, allErr := os.ReadFile(whole)
	some, someErr := os.ReadFile(part)
	return allErr == nil && someErr == nil && bytes.HasPrefix(all, some)
}
