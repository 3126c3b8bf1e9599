package submodule

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// onFiles builds a command that works on the files of a clone that is checked out.
func (c Clone) onFiles(args ...string) *gitcmd.Command {
	return gitcmd.InCheckout(c.Dir, c.GitDir, args...).Internal()
}

// head returns the commit that the clone stands at, or "" if it has none.
func (c Clone) head(ctx context.Context) (string, error) {
	commit, err := c.git("rev-parse", "--verify", "--quiet", "HEAD").Line(ctx)
	if gitcmd.SaidNo(err) {
		return "", nil
	}
	return commit, err
}

// keepHead keeps the commit that the clone is about to leave, which may be on no branch.
func (c Clone) keepHead(ctx context.Context) error {
	head, err := c.head(ctx)
	if err != nil || head == "" {
		return err
	}
	return c.git("update-ref", KeptRefs+head, head).Run(ctx)
}

// checkOutIn writes the commit's files into an empty folder, and joins that to the clone.
func (c Clone) checkOutIn(ctx context.Context, dir, commit string) (Clone, error) {
	c.Dir = dir
	// Git joins the two by relative paths, so that the repository can be moved.
	toFiles, err := filepath.Rel(c.GitDir, dir)
	if err != nil {
		return c, err
	}
	toGitDir, err := filepath.Rel(dir, c.GitDir)
	if err != nil {
		return c, err
	}
	if err := c.onFiles("config", "core.worktree", filepath.ToSlash(toFiles)).Run(ctx); err != nil {
		return c, err
	}
	if err := c.keepHead(ctx); err != nil {
		return c, err
	}
	checkout := c.checkout("--force")
	// A clone that stands at the commit already stays on its branch.
	if head, _ := c.head(ctx); head != commit {
		checkout.Args("--detach", commit, "--")
	}
	if err := checkout.Shielded().Run(ctx); err != nil {
		return c, err
	}
	return c, os.WriteFile(filepath.Join(dir, ".git"), []byte("gitdir: "+filepath.ToSlash(toGitDir)+"\n"), 0o666)
}

// canRemoveFiles fails unless the clone can give back all that its folder holds.
func (c Clone) canRemoveFiles(ctx context.Context) error {
	if filepath.Dir(c.GitDir) == c.Dir {
		return errors.New("its history lies in its own folder")
	}
	changes, err := c.onFiles("status", "--porcelain", "--ignored", "--untracked-files=normal", "--ignore-submodules=none").Output(ctx)
	if err != nil {
		return err
	}
	if changes != "" {
		return errors.New("it holds files that are not committed")
	}
	inner, err := c.CheckedOut(ctx, "HEAD")
	for _, clone := range inner {
		err = errors.Join(err, clone.canRemoveFiles(ctx))
	}
	return err
}

// CheckedOut returns the clones that are checked out at the gitlinks of a tree.
func (c Clone) CheckedOut(ctx context.Context, tree string) ([]Clone, error) {
	links, err := c.Links(ctx, tree)
	var clones []Clone
	for _, link := range links {
		if clone := c.Sub(link); clone.Dir != "" {
			clones = append(clones, clone)
		}
	}
	return clones, err
}

// Unfilled lists the submodules that are not checked out at the commit that a tree names.
func (c Clone) Unfilled(ctx context.Context, tree string) ([]string, error) {
	links, err := c.Links(ctx, tree)
	var paths []string
	for _, link := range links {
		if link.Name != "" && !c.Sub(link).standsAt(ctx, link.Commit) {
			paths = append(paths, link.Path)
		}
	}
	return paths, err
}

func (c Clone) standsAt(ctx context.Context, commit string) bool {
	if c.Dir == "" {
		return false
	}
	head, _ := c.head(ctx)
	return head == commit
}

// Ignored lists the clone's ignored files and, ending in a slash, folders.
func (c Clone) Ignored(ctx context.Context) ([]string, error) {
	return c.onFiles("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory").Records(ctx)
}

func isEmptyFolder(dir string) bool {
	info, err := os.Lstat(dir)
	if err != nil || !info.IsDir() {
		return false
	}
	entries, err := os.ReadDir(dir)
	return err == nil && len(entries) == 0
}
