// Package submodule finds the commits that gitlinks name, and copies them from
// one clone of a submodule to another. Each checkout has clones of its own, so a
// commit that was made in a task's submodule exists nowhere else.
package submodule

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// Clone is one copy of a repository. It need not exist yet.
type Clone struct {
	// Dir is where its files are checked out, or empty if they are not.
	Dir    string
	GitDir string
}

// git builds a command that sees objects and refs only. It never reaches the
// network, as a partial clone would for an object that it lacks.
func (c Clone) git(args ...string) *gitcmd.Command {
	return gitcmd.OnObjects(c.GitDir, args...).Setenv("GIT_ALLOW_PROTOCOL=file")
}

func (c Clone) objectStore() objects.Store { return objects.Store{CommonDir: c.GitDir} }

// Exists reports whether there is a repository in the git directory.
func (c Clone) Exists() bool {
	if c.GitDir == "" {
		return false
	}
	for _, name := range []string{"HEAD", "objects", "refs"} {
		if _, err := os.Stat(filepath.Join(c.GitDir, name)); err != nil {
			return false
		}
	}
	return true
}

// ListsSubmodules reports, without asking git, whether the checkout can have any.
func (c Clone) ListsSubmodules() bool {
	_, err := os.Lstat(filepath.Join(c.Dir, modulesFile))
	return err == nil
}

// Place returns the folder in which the user would run git on the clone.
func (c Clone) Place() string {
	if c.Dir != "" {
		return c.Dir
	}
	return c.GitDir
}

// Sub returns c's clone of a submodule: the one that is checked out at the
// link's path, or else the one that "git submodule update --init" would use.
func (c Clone) Sub(link Link) Clone {
	if c.Dir != "" && !beyondLink(c.Dir, link.Path) {
		checkedOut := At(filepath.Join(c.Dir, link.Path))
		if checkedOut.Exists() {
			return checkedOut
		}
	}
	if link.Name == "" || c.GitDir == "" {
		return Clone{}
	}
	return Clone{GitDir: filepath.Join(c.GitDir, "modules", link.Name)}
}

// beyondLink reports whether a symbolic link has replaced one of the path's folders.
func beyondLink(top, path string) bool {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		info, err := os.Lstat(filepath.Join(top, dir))
		if err == nil && info.Mode()&os.ModeSymlink != 0 {
			return true
		}
	}
	return false
}

// At returns the clone that the .git in dir leads to. Its GitDir is empty if
// there is no .git, or if dir is a symbolic link, which may lead anywhere.
func At(dir string) Clone {
	folder, err := os.Lstat(dir)
	if err != nil || !folder.IsDir() {
		return Clone{}
	}
	dotGit := filepath.Join(dir, ".git")
	info, err := os.Stat(dotGit)
	if err != nil {
		return Clone{}
	}
	if !info.Mode().IsRegular() {
		return Clone{Dir: dir, GitDir: dotGit}
	}
	text, _ := os.ReadFile(dotGit)
	gitDir, found := strings.CutPrefix(strings.TrimRight(string(text), "\r\n"), "gitdir: ")
	if !found {
		return Clone{}
	}
	if !filepath.IsAbs(gitDir) {
		gitDir = filepath.Join(dir, gitDir)
	}
	return Clone{Dir: dir, GitDir: gitDir}
}

// held returns those of the commits that the clone has.
func (c Clone) held(ctx context.Context, commits ...string) ([]string, error) {
	if !c.Exists() {
		return nil, nil
	}
	list := c.git("rev-list", "--no-walk=unsorted", "--ignore-missing", "--stdin")
	return list.Input(gitcmd.JoinEnded(commits, "\n")).Lines(ctx)
}

// Has reports whether the clone has the commit.
func (c Clone) Has(ctx context.Context, commit string) (bool, error) {
	held, err := c.held(ctx, commit)
	return len(held) > 0, err
}

// reaches reports whether the commit is in the history of any of the refs,
// which are given as options of "git rev-list".
func (c Clone) reaches(ctx context.Context, commit string, refs ...string) (bool, error) {
	has, err := c.Has(ctx, commit)
	if err != nil || !has {
		return false, err
	}
	beyond, err := c.git("rev-list", "-1", commit, "--not").Args(refs...).Args("--").Line(ctx)
	return beyond == "" && err == nil, err
}

// FirstWith returns the first of the clones that has the commit.
func FirstWith(ctx context.Context, clones []Clone, commit string) (holder Clone, found bool, err error) {
	for _, clone := range clones {
		has, err := clone.Has(ctx, commit)
		if err != nil || has {
			return clone, has, err
		}
	}
	return Clone{}, false, nil
}

// Subs returns each parent's clone of a submodule, in the same order.
func Subs(parents []Clone, link Link) []Clone {
	subs := slices.Clone(parents)
	for i, parent := range parents {
		subs[i] = parent.Sub(link)
	}
	return subs
}

// Contains reports whether the history of tip has the commit.
func (c Clone) Contains(ctx context.Context, tip, commit string) (bool, error) {
	return c.reaches(ctx, commit, tip)
}
