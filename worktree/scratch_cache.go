package worktree

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/git-deckent/git-deckent/internal/pattern"
)

// cachePlace is where a folder of worktree.cache waits while the checkout is made anew.
func (s *Scratch) cachePlace(number int) string {
	return filepath.Join(s.Aside(), "cache", strconv.Itoa(number))
}

// setCacheAside moves the untracked folders that match out of the checkout, and
// returns their paths. A cache only saves time, so nothing here is an error.
func (s *Scratch) setCacheAside(ctx context.Context, globs []string) (folders []string) {
	old, err := s.manager.repo.CheckoutAt(s.Dir)
	if err != nil || len(globs) == 0 {
		return nil
	}
	untracked, _ := old.UntrackedPaths(ctx)
	_ = removeTree(filepath.Dir(s.cachePlace(0)))
	_ = os.MkdirAll(filepath.Dir(s.cachePlace(0)), 0o700)
	visit := func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil
		}
		name, _ := filepath.Rel(s.Dir, file)
		if !pattern.Match(globs, filepath.ToSlash(name)) {
			return nil
		}
		if err := os.Rename(file, s.cachePlace(len(folders))); err == nil {
			folders = append(folders, name)
		}
		return fs.SkipDir
	}
	for _, name := range untracked {
		_ = filepath.WalkDir(filepath.Join(s.Dir, name), visit)
	}
	return folders
}

// putCacheBack leaves out a folder whose place the new tree, or an included file, has taken.
func (s *Scratch) putCacheBack(folders []string) {
	for number, name := range folders {
		place := filepath.Join(resolveLinks(s.Dir), name)
		if !exists(place) && resolveLinks(place) == place {
			_ = os.MkdirAll(filepath.Dir(place), 0o777)
			_ = os.Rename(s.cachePlace(number), place)
		}
	}
}
