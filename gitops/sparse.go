package gitops

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// Sparse reports whether the checkout leaves some tracked files off the disk by
// the rules of "git sparse-checkout".
func (c *Checkout) Sparse(ctx context.Context) bool {
	if _, err := os.Lstat(filepath.Join(c.GitDir, "info", "sparse-checkout")); err != nil {
		return false
	}
	setting, _ := c.git("config", "--type=bool", "core.sparseCheckout").Line(ctx)
	return setting == "true"
}

// SetIndexUnder is setIndex after [Checkout.SwitchFiles] has gone to
// the tree files. In a sparse checkout the index stands in for what is off the
// disk, so only what the two trees agree on may stay off it, or leave it again.
func (c *Checkout) SetIndexUnder(ctx context.Context, tree, files string) error {
	if !c.Sparse(ctx) {
		return c.setIndex(ctx, tree)
	}
	records, err := c.Repo.git("diff-tree", "-r", "-z", "--name-status", "--no-renames", tree, files, "--").Records(ctx)
	if err != nil {
		return err
	}
	var edited, deleted []string
	for pair := range slices.Chunk(records, 2) {
		if pair[0] == "D" {
			deleted = append(deleted, pair[1])
		} else {
			edited = append(edited, pair[1])
		}
	}
	if err := c.WriteMissingFiles(ctx, files, edited); err != nil {
		return err
	}
	if err := c.setIndex(ctx, tree); err != nil {
		return err
	}
	// Unlike "sparse-checkout reapply", this deletes no ignored file. It does
	// take a deleted file for one that is merely off the disk.
	if err := c.git("read-tree", "-m", "-u", "--no-recurse-submodules", tree).Shielded().Run(ctx); err != nil {
		return err
	}
	return c.git("update-index", "--no-skip-worktree", "-z", "--stdin").Input(gitcmd.JoinEnded(deleted, "\x00")).Shielded().Run(ctx)
}
