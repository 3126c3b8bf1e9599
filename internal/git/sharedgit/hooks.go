package sharedgit

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// MayHaveHook is false only if git, in the checkout at dir, is sure to find no hook whose name starts so.
func MayHaveHook(ctx context.Context, repo *gitops.Repo, dir, prefix string) bool {
	files, _ := os.ReadDir(filepath.Join(repo.CommonDir, "hooks"))
	for _, file := range files {
		if strings.HasPrefix(file.Name(), prefix) && !strings.HasSuffix(file.Name(), ".sample") {
			return true
		}
	}
	err := gitcmd.In(dir, "config", "--get-regexp", `^(core\.hookspath|hook\..*)$`).Run(ctx)
	return !gitcmd.SaidNo(err)
}
