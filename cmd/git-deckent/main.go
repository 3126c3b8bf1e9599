// Command git-deckent runs coding agents in git worktrees, judges their work by
// evidence, and cleans up without losing any of it.
package main

import (
	"os"

	"github.com/git-deckent/git-deckent/cmd/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args, os.Stdin, os.Stdout, os.Stderr))
}
