package runner

import (
	"context"
	"os"

	"github.com/git-deckent/git-deckent/runner/internal/executor/resident"
)

// Reside is the body of each process of ours in an executor's container. It carries out
// one command on this process's streams, and returns its exit status.
func Reside(ctx context.Context, command string, args []string) int {
	return resident.Run(ctx, resident.Command(command), args, os.Stdin, os.Stdout, os.Stderr)
}
