package cli

import (
	"cmp"
	"context"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

func waitCommand() command {
	return command{
		name: "wait", group: groupTasks, args: "ID...", least: 1, most: many,
		summary: "block until the tasks end, or one needs a human",
		details: "The exit status is 0 if all passed, 1 if one did not, and 3 if one needs a human.",
		example: "wait 1-1 1-2",
		run: func(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
			tasks, err := ops.Wait(ctx, c, in.args)
			if err != nil {
				return err
			}
			ringForTasks(out, tasks)
			return cmp.Or(showOutcomes(out, tasks, len(in.args) == 1), statusOfTasks(tasks...))
		},
	}
}
