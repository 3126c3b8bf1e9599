// Package worktree creates, prepares, guards, retires and restores checkouts.
// Whatever changes a task's checkout expects the caller to hold the task's lock.
package worktree

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
	"github.com/git-deckent/git-deckent/worktree/internal/nesting"
)

// Manager looks after the checkouts of one repository.
type Manager struct {
	repo     *gitops.Repo
	store    *state.Store
	reviewer *review.Reviewer
}

// NewManager returns the manager for a repository and its store.
func NewManager(repo *gitops.Repo, store *state.Store) *Manager {
	return &Manager{repo: repo, store: store, reviewer: &review.Reviewer{Repo: repo, Store: store}}
}

// withRegistry runs change under the one lock that guards git's list of
// worktrees, which git itself does not guard.
func (m *Manager) withRegistry(ctx context.Context, change func() error) error {
	lock, err := m.store.Lock(ctx, "worktrees")
	if err != nil {
		return err
	}
	defer lock.Release()
	return change()
}

// Worktrees lists the repository's checkouts, at a moment when none is half made.
func (m *Manager) Worktrees(ctx context.Context) (worktrees []gitops.Worktree, err error) {
	err = m.withRegistry(ctx, func() error {
		worktrees, err = m.repo.Worktrees(ctx)
		return err
	})
	return worktrees, err
}

// Root returns the folder under which new checkouts go.
func (m *Manager) Root(settings *config.Config, home string) (string, error) {
	main := m.repo.MainDir
	key := state.RepoKey(m.repo.CommonDir)
	var root string
	switch chosen := settings.Worktree.Root; {
	case chosen != "auto":
		base := main
		if base == "" {
			base = home
		}
		root = config.ResolvePath(base, chosen)
		if settings.FromUser("worktree.root") && !Inside(root, base) {
			root = filepath.Join(root, key) // every repository has this setting
		}
	case main != "" && !misleadsTools(main) && !misleadsTools(home):
		root = filepath.Join(main, ".agentdeck", "worktrees")
	case config.UserDir() == "":
		return "", state.Refuse("there is no home folder to keep worktrees in").
			WithHint("choose a place with 'git deckent config set worktree.root FOLDER'")
	default:
		root = filepath.Join(config.UserDir(), "worktrees", key)
	}

	real := resolveLinks(root)
	switch {
	case real == main || real == home:
		return "", state.Refuse("worktree.root is the working tree itself").
			WithHint("choose another place with 'git deckent config set worktree.root FOLDER'")
	case real != root && (Inside(root, main) || Inside(root, home)):
		return "", linkedRoot(root)
	}
	return real, nil
}

// linkedRoot refuses a link that may have come with the repository, and lead anywhere.
func linkedRoot(root string) error {
	return state.Refuse("the way to %s leads through a symbolic link", root).
		WithHint("remove the link, or name the real place with 'git deckent config set worktree.root FOLDER'")
}

// misleadsTools reports whether tools would confuse dir with the checkouts nested in it.
func misleadsTools(dir string) bool {
	elsewhere := config.UserDir()
	if elsewhere != "" {
		elsewhere = resolveLinks(elsewhere)
	}
	return nesting.Misleads(dir, elsewhere)
}

// makeRoot creates the root, and hides it from a working tree that holds it.
func (m *Manager) makeRoot(root string) error {
	if resolveLinks(root) != root { // since a task recorded it
		return linkedRoot(root)
	}
	top := m.repo.MainDir
	if current := m.repo.Current; current != nil && Inside(root, current.Dir) {
		top = current.Dir
	}
	// A bare repository may hold its working trees.
	if Inside(root, top) && (!Inside(root, m.repo.CommonDir) || Inside(top, m.repo.CommonDir)) {
		hidden, _ := filepath.Rel(top, root)
		if hidden == filepath.Join(".agentdeck", "worktrees") {
			hidden = ".agentdeck"
		}
		if err := m.repo.Exclude(filepath.ToSlash(hidden) + "/"); err != nil {
			return err
		}
	}
	if own := config.UserDir(); own != "" && Inside(root, resolveLinks(own)) {
		return os.MkdirAll(root, 0o700)
	}
	return os.MkdirAll(root, 0o777)
}

// Inside reports whether path is dir or lies below it.
func Inside(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return dir != "" && err == nil && filepath.IsLocal(relative)
}

// resolveLinks follows the symbolic links in as much of the path as exists.
func resolveLinks(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	if target, err := os.Readlink(path); err == nil { // a link to nothing
		return config.ResolvePath(resolveLinks(parent), target)
	}
	return filepath.Join(resolveLinks(parent), filepath.Base(path))
}

// exists says yes in doubt, so that nothing is taken for gone by mistake.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// removeTree is os.RemoveAll for trees with read-only folders, such as Go's module cache.
func removeTree(path string) error {
	if err := os.RemoveAll(path); err == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}
