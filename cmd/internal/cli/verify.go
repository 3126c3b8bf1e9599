package cli

import (
	"context"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

func verifyCommand() command {
	return command{
		name: "verify", group: groupReview, args: "ID", most: 1,
		summary: "run the checks again, on the task's work as it is now",
		example: "verify 1-2",
		run: func(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
			task, err := ops.Verify(ctx, c, in.task())
			if err != nil {
				return err
			}
			if err := showOutcome(out, task); err != nil || task.Verdict.Passed() {
				return err
			}
			return statusFailed
		},
	}
}
