// Command git-deckent runs coding agents in git worktrees, judges their work by
// evidence, and cleans up without losing any of it.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/cli"
	"github.com/git-deckent/git-deckent/internal/debuglog"
)

// badUsage is the exit status of a command that was typed wrongly.
const badUsage = 2

func main() {
	args := arguments(os.Args)
	if err := debuglog.Setup(os.Stderr, isDetached(args)); err != nil {
		fmt.Fprintf(os.Stderr, "error: %v\nhint: type 'export %[2]s=debug', or 'unset %[2]s'\n", err, debuglog.Variable)
		os.Exit(badUsage)
	}
	os.Exit(cli.Main(args, os.Stdin, os.Stdout, os.Stderr))
}

// isDetached reports whether this is a background process, whose stderr is a log file.
func isDetached(args []string) bool {
	return len(args) > 2 && args[1] == "internal" && slices.Contains([]string{"supervise", "sprint", "delete-waste"}, args[2])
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
