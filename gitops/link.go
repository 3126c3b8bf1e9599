package gitops

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Link writes the two files by which a linked checkout and its git directory
// find each other.
func (c *Checkout) Link() error {
	// Git prunes a checkout whose gitdir file is empty, so that is never written in place.
	dotGit := filepath.Join(c.Dir, ".git")
	back := filepath.Join(c.GitDir, "gitdir")
	if err := os.WriteFile(back+".new", []byte(filepath.ToSlash(dotGit)+"\n"), 0o666); err != nil {
		return err
	}
	if err := os.Rename(back+".new", back); err != nil {
		return err
	}
	_ = os.Remove(dotGit) // a symbolic link is not written through
	return os.WriteFile(dotGit, []byte("gitdir: "+filepath.ToSlash(c.GitDir)+"\n"), 0o666)
}

// Unlinked reports whether dir is a folder that is no repository's checkout.
func Unlinked(dir string) bool {
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
		return false
	}
	dotGit := filepath.Join(dir, ".git")
	if info, err := os.Stat(dotGit); err == nil && info.IsDir() {
		return false
	}
	gitDir, err := readLink(dotGit, "gitdir: ")
	if err != nil {
		return true
	}
	back, err := readLink(filepath.Join(gitDir, "gitdir"), "")
	return err != nil || !sameFile(filepath.Dir(back), dir)
}

// HalfAdded returns the names under which a "git worktree add" has begun a
// checkout and not finished. If it was killed, what it left can stop every
// command that looks at all checkouts, "git fetch" and "git gc" among them.
func (r *Repo) HalfAdded() (names []string) {
	entries, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees"))
	for _, entry := range entries {
		gitDir := filepath.Join(r.CommonDir, "worktrees", entry.Name())
		if reason, _ := os.ReadFile(filepath.Join(gitDir, "locked")); strings.TrimSpace(string(reason)) != "initializing" {
			continue
		}
		if _, err := os.Lstat(filepath.Join(gitDir, "index")); errors.Is(err, os.ErrNotExist) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Unregister deletes the git directory of a linked checkout, by its name. Git
// forgets the checkout at the first step, so it never meets half of one.
func (r *Repo) Unregister(name string) error {
	gitDir := filepath.Join(r.CommonDir, "worktrees", name)
	_ = os.Remove(filepath.Join(gitDir, "gitdir"))
	return os.RemoveAll(gitDir)
}
