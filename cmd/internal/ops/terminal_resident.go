package ops

import (
	"context"

	"github.com/git-deckent/git-deckent/runner"
)

// Reside is the body of each process of ours in an executor's container. It returns the exit status.
func Reside(ctx context.Context, c *Caller, command string, args []string) (int, error) {
	if err := onlyTerminal.check(c.role); err != nil {
		return 0, err
	}
	return runner.Reside(ctx, command, args), nil
}
