// Command git-deckent runs coding agents in git worktrees, judges their work by
// evidence, and cleans up without losing any of it.
package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/cli"
)

func main() {
	os.Exit(cli.Main(arguments(os.Args), os.Stdin, os.Stdout, os.Stderr))
}

// arguments makes a link or copy called deckent-mcp stand for "git deckent mcp".
// Given a command it obeys that, since it also supervises the runs that it starts.
func arguments(args []string) []string {
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(args[0])), ".exe")
	if name == "deckent-mcp" && (len(args) == 1 || strings.HasPrefix(args[1], "-") && args[1] != "--version") {
		return slices.Insert(args, 1, "mcp")
	}
	return args
}
