package gitops

import (
	"context"
	"os"
	"path/filepath"
)

// mainDirNote, in a git directory that lies apart from its working tree, holds
// that tree's path. After "git init --separate-git-dir", git itself has no record of it.
const mainDirNote = "deckent-main-dir"

// findMainDir returns the main working tree, or "" if there is none to be found.
func (r *Repo) findMainDir(ctx context.Context) (string, error) {
	if r.Current != nil && r.Current.GitDir == r.CommonDir {
		r.noteMainDir(r.Current.Dir)
		return r.Current.Dir, nil
	}
	config, err := r.Config(ctx)
	switch {
	case err != nil:
		return "", err
	case config["core.bare"] == "true":
		return "", nil
	case config["core.worktree"] != "":
		return realPath(absolute(r.CommonDir, config["core.worktree"])), nil
	}
	if noted := r.notedMainDir(); noted != "" {
		return noted, nil
	}
	if filepath.Base(r.CommonDir) == ".git" {
		return filepath.Dir(r.CommonDir), nil
	}
	return r.enclosingMainDir(), nil
}

// linksToCommonDir reports whether dir has a .git file, or link, that leads to the shared git directory.
func (r *Repo) linksToCommonDir(dir string) bool {
	dotGit := filepath.Join(dir, ".git")
	gitDir, err := readLink(dotGit, "gitdir: ")
	if err != nil {
		gitDir = dotGit
	}
	return sameFile(gitDir, r.CommonDir)
}

// noteMainDir lets commands that are typed in other checkouts find this one.
func (r *Repo) noteMainDir(dir string) {
	if r.CommonDir == filepath.Join(dir, ".git") || !r.linksToCommonDir(dir) || r.notedMainDir() == dir {
		return
	}
	// A repository that we cannot write to can still be looked at.
	_ = os.WriteFile(filepath.Join(r.CommonDir, mainDirNote), []byte(dir+"\n"), 0o666)
}

// notedMainDir returns the noted path, unless the working tree has left it.
func (r *Repo) notedMainDir() string {
	dir, err := readLink(filepath.Join(r.CommonDir, mainDirNote), "")
	if err != nil || !r.linksToCommonDir(dir) {
		return ""
	}
	return dir
}

// enclosingMainDir finds the main working tree from a checkout that lies inside it.
func (r *Repo) enclosingMainDir() string {
	if r.Current == nil {
		return ""
	}
	for dir := r.Current.Dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if r.linksToCommonDir(dir) {
			return dir
		}
	}
	return ""
}

// realPath spells a path as git does, without symbolic links, if it exists.
func realPath(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}
	return resolved
}
