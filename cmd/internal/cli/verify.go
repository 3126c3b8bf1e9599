package cli

import (
	"context"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

func verifyCommand() command {
	return command{
		name: "verify", group: groupReview, args: "ID", most: 1,
		summary: "run the checks again, on the task's work as it is now",
		example: "verify 1-2 --reviewer auto",
		flags:   []cli.Flag{stringFlag("reviewer", "have the agent `NAME` read the work if it passes; auto prefers another vendor than the worker's")},
		run: func(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
			reviewer := strings.TrimSpace(in.flags.String("reviewer"))
			if in.flags.IsSet("reviewer") && reviewer == "" {
				return usage("--reviewer needs the name of an agent, or auto")
			}
			task, err := ops.VerifyWithReviewer(ctx, c, in.task(), reviewer)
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
