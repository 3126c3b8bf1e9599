// Package moved works out where the paths in a task's record are now, after the
// repository has been moved. It looks at folders only, and runs no git.
package moved

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Record is the paths that a task's record holds. Any of them may be empty.
type Record struct {
	// GitDir is the shared git directory, and Home the checkout in which the task was made.
	GitDir, Home string
	// Path is the task's worktree, and Root the folder that holds it.
	Root, Path string
}

// Move is how a repository has moved. Its git directory and its main checkout
// can move apart: "git mv" of a submodule leaves the git directory in place.
type Move struct {
	// The former places are empty for what is not known to have moved.
	formerGitDir, gitDir     string
	formerCheckout, checkout string
}

// Since compares a task's record with where the shared git directory and the main checkout are now.
func Since(task Record, gitDir, checkout string) Move {
	move := Move{gitDir: gitDir, checkout: checkout, formerCheckout: formerCheckout(task, checkout)}
	if task.GitDir != gitDir {
		move.formerGitDir = task.GitDir
	}
	return move
}

// Happened reports whether anything has moved.
func (m Move) Happened() bool { return m.formerGitDir != "" || m.formerCheckout != "" }

// From returns the folder that has moved, as it was named before.
func (m Move) From() string {
	if m.formerGitDir == "" {
		return m.formerCheckout
	}
	return topOf(m.formerGitDir)
}

// Follow returns where a path is now, if it has moved with the repository or beside it.
func (m Move) Follow(path string) string {
	if path == "" {
		return ""
	}
	if relative, inside := below(m.formerCheckout, path); inside {
		return filepath.Join(m.checkout, relative)
	}
	if m.formerGitDir == "" {
		return path
	}
	relative, err := filepath.Rel(topOf(m.formerGitDir), path)
	now := filepath.Join(topOf(m.gitDir), relative)
	if err == nil && (filepath.IsLocal(relative) || !exists(path) && exists(now)) {
		return now
	}
	return path
}

// formerCheckout returns where the main checkout was, if it has taken the
// task's folder along. No record names it, since a task's home may be another checkout.
func formerCheckout(task Record, checkout string) string {
	if checkout == "" || task.Root == "" || task.Path != "" && exists(task.Path) {
		return ""
	}
	// Only the main checkout holds a root, and this tells of a task without a folder too.
	if _, inside := below(task.Home, task.Root); inside && task.Home != checkout && !exists(task.Home) {
		return task.Home
	}
	for dir := task.Root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		relative, _ := below(dir, task.Root)
		root := filepath.Join(checkout, relative)
		if dir == checkout {
			return ""
		}
		holdsTask := task.Path != "" && exists(filepath.Join(root, filepath.Base(task.Path)))
		usualRoot := relative == filepath.Join(".agentdeck", "worktrees") && exists(root) && !exists(task.Root)
		if holdsTask || usualRoot {
			return dir
		}
	}
	return ""
}

// topOf returns the folder that moves when a git directory does.
func topOf(gitDir string) string {
	if strings.HasPrefix(filepath.Base(gitDir), ".") {
		return filepath.Dir(gitDir)
	}
	return gitDir
}

// below returns the way from dir to path, and whether path is dir or lies in it.
func below(dir, path string) (relative string, inside bool) {
	relative, err := filepath.Rel(dir, path)
	return relative, dir != "" && err == nil && filepath.IsLocal(relative)
}

// exists says yes in doubt, so that nothing is taken for gone by mistake.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
