package objects

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// newCommand makes a git command from its arguments.
type newCommand func(args ...string) *gitcmd.Command

// readIntoIndex reads a tree into a private index, which the returned commands use until remove is called.
func readIntoIndex(ctx context.Context, plain newCommand, tree string) (git newCommand, remove func(), err error) {
	dir, err := os.MkdirTemp("", "git-deckent-index-")
	if err != nil {
		return nil, nil, fmt.Errorf("make a private index: %w", err)
	}
	remove = func() { _ = os.RemoveAll(dir) }
	git = func(args ...string) *gitcmd.Command {
		return plain(args...).Setenv("GIT_INDEX_FILE="+filepath.Join(dir, "index")).
			Config("core.splitIndex=false", "core.sparseCheckout=false", "index.sparse=false", "core.ignoreCase=false")
	}
	if err := git("read-tree", tree).Run(ctx); err != nil {
		remove()
		return nil, nil, err
	}
	return git, remove, nil
}
