package auditor

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
)

// Link puts .tasks, .locks and .dashboard in home as hidden symlinks into the
// store, for scripts that read them there. It repairs a link to where a store
// once was, and leaves alone whatever else has one of those names.
func Link(repo *gitops.Repo, store *state.Store, home string) error {
	if err := errors.Join(store.MakeDir("tasks"), store.MakeDir("locks")); err != nil {
		return err
	}
	for _, link := range [][2]string{{".tasks", "tasks"}, {".locks", "locks"}, {".dashboard", state.DashboardFile}} {
		linked := makeLink(filepath.Join(home, link[0]), store.Path(link[1]))
		if linked {
			if err := repo.Exclude(link[0]); err != nil {
				return err
			}
		}
	}
	return nil
}

// makeLink links path to target, and reports whether that worked. We read nothing through
// the links, so a system that allows none loses nothing.
func makeLink(path, target string) bool {
	old, err := os.Readlink(path)
	switch {
	case err == nil && old == target:
		return true
	case err == nil && filepath.Base(old) == filepath.Base(target) && wasStore(filepath.Dir(old)):
		_ = os.Remove(path)
	}
	return os.Symlink(target, path) == nil
}

// wasStore reports whether dir is a store, or is gone and was named like one:
// "deckent" in a git directory, or as [state.RepoKey] says.
func wasStore(dir string) bool {
	if !filepath.IsAbs(dir) {
		return false
	}
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return regexp.MustCompile(`(\.git|\.bare)/deckent$|-[0-9a-f]{8}$`).MatchString(filepath.ToSlash(dir))
	}
	_, err := os.Stat(filepath.Join(dir, "format"))
	return err == nil && regexp.MustCompile(`^deckent$|-[0-9a-f]{8}$`).MatchString(filepath.Base(dir))
}
