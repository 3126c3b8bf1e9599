package worktree

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state/bounded"
)

// includeFile names, in the manner of a .gitignore, the ignored files that each
// new checkout needs a copy of.
const includeFile = ".worktreeinclude"

// includedFiles lists the files in home that git ignores and includeFile names.
func (m *Manager) includedFiles(ctx context.Context, home string) ([]string, error) {
	data, err := bounded.ReadText(os.DirFS(home), includeFile, bounded.MiB)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var patterns []gitignore.Pattern
	for _, line := range gitops.IgnorePatterns(string(data)) {
		patterns = append(patterns, gitignore.ParsePattern(strings.TrimPrefix(line, "./"), nil))
	}
	matcher := gitignore.NewMatcher(patterns)

	checkout, err := m.Home(home)
	if err != nil {
		return nil, err
	}
	ignored, err := checkout.IgnoredPaths(ctx)
	if err != nil {
		return nil, err
	}
	var files []string
	visit := func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil // an unreadable corner of an ignored folder is no reason to fail
		case entry.IsDir() && (entry.Name() == ".agentdeck" || exists(filepath.Join(file, ".git"))):
			return fs.SkipDir // other checkouts have their own
		case !entry.Type().IsRegular() && entry.Type() != fs.ModeSymlink:
			return nil
		}
		name, _ := filepath.Rel(home, file)
		if name = filepath.ToSlash(name); matcher.Match(strings.Split(name, "/"), false) {
			files = append(files, name)
		}
		return nil
	}
	for _, name := range ignored {
		if err := filepath.WalkDir(filepath.Join(home, name), visit); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Home opens the user's working tree at dir.
func (m *Manager) Home(dir string) (*gitops.Checkout, error) {
	if current := m.repo.Current; current != nil && current.Dir == dir {
		return current, nil
	}
	return m.repo.CheckoutAt(dir)
}

// copyIncluded copies the files, other than those that the checkout tracks,
// and keeps them out of its snapshots.
func copyIncluded(home string, checkout *gitops.Checkout, files []string) error {
	if len(files) == 0 {
		return nil
	}
	// The root keeps a link among the checked-out files from leading elsewhere.
	root, err := os.OpenRoot(checkout.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	var copied []string
	for _, name := range files {
		if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
			return err
		}
		if err := copyFile(filepath.Join(home, name), root, name); err == nil {
			copied = append(copied, name)
		} else if !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return checkout.KeepPrivate(copied)
}

func copyFile(from string, root *os.Root, to string) error {
	if link, err := os.Readlink(from); err == nil {
		return root.Symlink(link, to)
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := root.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
