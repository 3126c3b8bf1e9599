package gitops

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-deckent/git-deckent/internal/git/spelling"
	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// BusyWith returns the branch that a paused rebase or bisect here will return
// to, although HEAD is detached meanwhile.
func (c *Checkout) BusyWith() string {
	for _, file := range []string{"rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"} {
		if name, err := os.ReadFile(filepath.Join(c.GitDir, file)); err == nil {
			return strings.TrimPrefix(strings.TrimSpace(string(name)), "refs/heads/")
		}
	}
	return ""
}

// Advance takes the index and the files from one commit to another, and keeps
// the user's edits to other files. HEAD is the caller's business. Running it
// again is harmless, and finishes one that was cut short.
func (c *Checkout) Advance(ctx context.Context, from, to string) error {
	if err := c.advance(ctx, from, to); err == nil {
		return nil
	}
	written, err := c.CompleteTorn(ctx, from, to)
	if err == nil && len(written) > 0 {
		err = c.git("reset", "-q", "--pathspec-from-file=-", "--pathspec-file-nul", to+"^{tree}").
			Setenv("GIT_LITERAL_PATHSPECS=1").Input(gitcmd.JoinEnded(written, "\x00")).Shielded().Run(ctx)
	}
	if err != nil {
		return err
	}
	return c.advance(ctx, from, to)
}

func (c *Checkout) advance(ctx context.Context, from, to string) error {
	_ = c.git("update-index", "-q", "--refresh").Shielded().Run(ctx) // fails on any edited file
	from, err := spelling.DiskAt(c.Dir).MakeRoom(ctx, c.git, from, to)
	if err != nil {
		return err
	}
	return c.git("read-tree", "-m", "-u", "--no-recurse-submodules", from, to).Shielded().Run(ctx)
}

// SwitchFiles takes the files from a snapshot's tree to another tree, and
// leaves the index alone. It writes what differs even outside a sparse checkout.
func (c *Checkout) SwitchFiles(ctx context.Context, from, to string) error {
	index, err := c.indexOf(ctx, from)
	if err != nil {
		return err
	}
	defer index.remove()
	from, err = spelling.DiskAt(c.Dir).MakeRoom(ctx, index.git, from, to)
	if err != nil {
		return err
	}
	return index.git("read-tree", "-m", "-u", "--no-recurse-submodules", from, to).Config("core.sparseCheckout=false").Shielded().Run(ctx)
}

// indexOf returns a private index that holds a snapshot's tree.
func (c *Checkout) indexOf(ctx context.Context, tree string) (*privateIndex, error) {
	index, err := c.copyIndex()
	if err != nil {
		return nil, err
	}
	if err := index.git("read-tree", "--reset", "-i", tree).Run(ctx); err != nil {
		index.remove()
		return nil, err
	}
	_ = index.git("update-index", "-q", "--refresh").Run(ctx)
	return index, nil
}

// setIndex makes the index hold the tree, and touches no file.
func (c *Checkout) setIndex(ctx context.Context, tree string) error {
	if err := c.git("read-tree", "--reset", "-i", tree).Shielded().Run(ctx); err != nil {
		return err
	}
	_ = c.git("update-index", "-q", "--refresh").Shielded().Run(ctx)
	return nil
}
