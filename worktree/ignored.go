package worktree

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/git/private"
	"github.com/git-deckent/git-deckent/internal/git/submodule"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state/bounded"
)

// fewFiles is the most files that an ignored folder may have to be named file by file.
const fewFiles = 10

// writtenIgnored lists the ignored files in a task's worktree, but for the
// copies of the user's own that nobody has changed. No review shows any of them.
func writtenIgnored(ctx context.Context, look *review.Look) ([]string, error) {
	task := look.Task
	if !exists(task.Path) {
		return nil, nil
	}
	inSubmodules, err := ignoredInSubmodules(ctx, cloneOf(look), look.Tree)
	ignored := slices.Concat(look.Snapshot.Ignored, inSubmodules)
	if err != nil || len(ignored) == 0 {
		return nil, err
	}
	included, err := private.Read(look.Checkout.GitDir)
	if err != nil {
		return nil, err
	}
	slices.Sort(included)

	var written []string
	for _, name := range ignored {
		var files []string
		for file := range filesBelow(task.Path, name) {
			_, copied := slices.BinarySearch(included, file)
			if !copied || !sameFile(task.Home, task.Path, file) {
				files = append(files, file)
			}
			if len(files) > fewFiles {
				files = []string{name}
				break
			}
		}
		written = append(written, files...)
	}
	slices.Sort(written)
	return slices.Compact(written), nil
}

func cloneOf(look *review.Look) submodule.Clone {
	return submodule.Clone{Dir: look.Checkout.Dir, GitDir: look.Checkout.GitDir}
}

// ignoredInSubmodules lists what the submodules ignore, of which their parent knows nothing.
func ignoredInSubmodules(ctx context.Context, parent submodule.Clone, tree string) ([]string, error) {
	if !exists(filepath.Join(parent.Dir, ".gitmodules")) {
		return nil, nil
	}
	clones, err := parent.CheckedOut(ctx, tree)
	if err != nil {
		return nil, err
	}
	var ignored []string
	for _, clone := range clones {
		own, err := clone.Ignored(ctx)
		if err != nil {
			return nil, err
		}
		deeper, err := ignoredInSubmodules(ctx, clone, "HEAD")
		if err != nil {
			return nil, err
		}
		folder, _ := filepath.Rel(parent.Dir, clone.Dir)
		for _, name := range slices.Concat(own, deeper) {
			ignored = append(ignored, filepath.ToSlash(folder)+"/"+name)
		}
	}
	return ignored, nil
}

// filesBelow yields the file that name leads to from top, or each file in that folder.
func filesBelow(top, name string) func(yield func(string) bool) {
	start := filepath.Join(top, name)
	return func(yield func(string) bool) {
		_ = filepath.WalkDir(start, func(file string, entry fs.DirEntry, err error) error {
			// A folder that cannot be read stands for its files.
			if entry == nil || entry.IsDir() && err == nil {
				return nil
			}
			if !yield(path.Join(name, filepath.ToSlash(strings.TrimPrefix(file, start)))) {
				return fs.SkipAll
			}
			return nil
		})
	}
}

// sameFile reports whether two folders hold the same under a name. One that is too large to compare differs.
func sameFile(one, other, name string) bool {
	if link, err := os.Readlink(filepath.Join(one, name)); err == nil {
		otherLink, _ := os.Readlink(filepath.Join(other, name))
		return link == otherLink
	}
	first, err := bounded.ReadFile(os.DirFS(one), name, bulkySize)
	if err != nil {
		return false
	}
	second, err := bounded.ReadFile(os.DirFS(other), name, bulkySize)
	return err == nil && bytes.Equal(first, second)
}
