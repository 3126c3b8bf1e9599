package cli

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

func readyCommand() command {
	return command{
		name: "ready", group: groupReview, args: "ID", most: 1,
		summary: "mark a task as ready to merge",
		example: "ready 1-2 --commit",
		flags:   []cli.Flag{boolFlag("commit", "also commit the work on the task's own branch")},
		run: func(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
			if in.on("commit") {
				if _, err := ops.Commit(ctx, c, in.task()); err != nil {
					return err
				}
			}
			task, err := ops.MarkReady(ctx, c, in.task())
			if err != nil {
				return err
			}
			return out.result(task, func() { out.say("task %s is marked ready, on the branch %s", task.ID, task.Branch) })
		},
	}
}
