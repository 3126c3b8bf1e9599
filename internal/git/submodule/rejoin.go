package submodule

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// Rejoin joins a checkout's submodules to their git directories again. The
// relative paths between them break when the checkout moves and its git
// directory does not. The checkout's folder must have kept its name.
func Rejoin(ctx context.Context, checkout Clone) error {
	if checkout.GitDir == "" {
		return nil
	}
	for _, clone := range clonesBelow([]string{filepath.Join(checkout.GitDir, "modules")}) {
		former, err := clone.git("config", "--local", "core.worktree").Line(ctx)
		if err != nil && !gitcmd.SaidNo(err) {
			return err
		}
		_, path, found := strings.Cut(former, "/"+filepath.Base(checkout.Dir)+"/")
		if !found || !filepath.IsLocal(path) || beyondLink(checkout.Dir, filepath.Join(path, ".git")) {
			continue
		}
		clone.Dir = filepath.Join(checkout.Dir, path)
		if err := clone.pointAtEachOther(ctx, former); err != nil {
			return err
		}
	}
	return nil
}

// pointAtEachOther writes both paths anew, unless the former one to the files is still right.
func (c Clone) pointAtEachOther(ctx context.Context, former string) error {
	toFiles, err := filepath.Rel(c.GitDir, c.Dir)
	if err != nil || filepath.ToSlash(toFiles) == former {
		return err
	}
	toGitDir, err := filepath.Rel(c.Dir, c.GitDir)
	if err != nil {
		return err
	}
	// The setting goes last, so that a second try does not take half for all.
	dotGit := filepath.Join(c.Dir, ".git")
	if info, err := os.Lstat(dotGit); err == nil && info.Mode().IsRegular() {
		if err := os.WriteFile(dotGit, []byte("gitdir: "+filepath.ToSlash(toGitDir)+"\n"), 0o666); err != nil {
			return err
		}
	}
	return c.git("config", "core.worktree", filepath.ToSlash(toFiles)).Run(ctx)
}
