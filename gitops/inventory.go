package gitops

import (
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// Version returns the version of the git on PATH, such as "2.39.5".
func Version(ctx context.Context) (string, error) {
	line, err := gitcmd.In("", "version").Internal().Line(ctx)
	version, _, _ := strings.Cut(strings.TrimPrefix(line, "git version "), " ")
	return version, err
}

// TrackedPaths lists the files in the index, in order, each once.
func (c *Checkout) TrackedPaths(ctx context.Context) ([]string, error) {
	paths, err := c.git("ls-files", "-z").Records(ctx)
	return slices.Compact(paths), err // a file in conflict has an entry for each side
}
