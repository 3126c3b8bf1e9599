package gitops

import (
	"context"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// CloneTip checks the newest commit of the repository at url out into the empty
// folder dir, with its submodules, and with line ends as they were committed.
func CloneTip(ctx context.Context, url, dir string) error {
	clone := gitcmd.In("", "clone", "--quiet", "--depth=1", "--recurse-submodules", "--", url, dir)
	return clone.Internal().Config("core.autocrlf=false").Run(ctx)
}
