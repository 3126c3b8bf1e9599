// Package gitops is the only door to git. Besides plain queries and updates it
// has the two primitives that everything else is built from:
// [Checkout.Snapshot] and [Repo.Merge3].
//
// Results do not depend on the user's git configuration, locale or inherited
// GIT_* variables. Commits and trees are passed as full object ids.
package gitops

import (
	"context"
	"crypto"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// ErrNotRepository reports a folder outside any git repository.
var ErrNotRepository = errors.New("not inside a git repository")

// Repo is a repository: its objects, refs and configuration.
type Repo struct {
	// CommonDir is the git directory that all worktrees share.
	CommonDir string
	// MainDir is the main working tree, or empty in a bare layout.
	MainDir string
	// Current is the checkout in which the repository was opened, or nil.
	Current *Checkout

	hash   crypto.Hash
	config gitcmd.Once[map[string]string]
}

// Open finds the repository that holds dir. An empty dir means wherever git
// itself would look, which includes an inherited GIT_DIR.
func Open(ctx context.Context, dir string) (*Repo, error) {
	find := gitcmd.In(dir, "rev-parse", "--path-format=absolute", "--show-object-format", "--git-common-dir", "--git-dir", "--show-toplevel")
	for _, name := range []string{"GIT_DIR", "GIT_WORK_TREE"} {
		if value := os.Getenv(name); value != "" && dir == "" {
			find.Setenv(name + "=" + value)
		}
	}
	// Without a working tree git prints the first three answers, then fails.
	found, err := find.Internal().Lines(ctx)
	if len(found) < 3 {
		// Git's exit status is 128 for this and for every other fatal error.
		if err != nil && !strings.Contains(find.Stderr(), "not a git repository") {
			return nil, err
		}
		return nil, ErrNotRepository
	}
	if len(found) > 4 {
		return nil, errors.New("this needs git 2.39 or newer, and a repository with no line break in its path")
	}

	r := &Repo{CommonDir: filepath.Clean(found[1]), hash: crypto.SHA1}
	if found[0] == "sha256" {
		r.hash = crypto.SHA256
	}
	if len(found) == 4 {
		r.Current = &Checkout{Repo: r, Dir: filepath.Clean(found[3]), GitDir: filepath.Clean(found[2])}
	}
	r.MainDir, err = r.findMainDir(ctx)
	if err != nil {
		return nil, err
	}
	return r, nil
}

// git builds a command that sees objects and refs only.
func (r *Repo) git(args ...string) *gitcmd.Command {
	return gitcmd.OnObjects(r.CommonDir, args...)
}

// Config returns the user's git configuration, read once, by lower-case key.
func (r *Repo) Config(ctx context.Context) (map[string]string, error) {
	return r.config.Ask(ctx, r.readConfig)
}

func (r *Repo) readConfig(ctx context.Context) (map[string]string, error) {
	entries, err := r.asUser("config", "--list", "-z").Records(ctx)
	config := make(map[string]string, len(entries))
	for _, entry := range entries {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		config[key] = value
	}
	return config, err
}

// asUser builds a command that asks about the user's own settings.
func (r *Repo) asUser(args ...string) *gitcmd.Command {
	return gitcmd.InRepo(r.CommonDir, args...)
}

// Pager returns the shell command that git would page through.
func (r *Repo) Pager(ctx context.Context) (string, error) {
	return r.asUser("var", "GIT_PAGER").Line(ctx)
}

// WantsColor reports whether color.deckent, or else color.ui, asks for colour.
func (r *Repo) WantsColor(ctx context.Context, terminal bool) bool {
	answer, err := r.asUser("config", "--get-colorbool", "color.deckent", fmt.Sprint(terminal)).Line(ctx)
	return err == nil && answer == "true"
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
