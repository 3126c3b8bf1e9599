package cli

import (
	"context"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

func doneCommand() command {
	return command{
		name: "done", group: groupReview, args: "ID", most: 1,
		summary: "mark a task as done",
		example: "done 1-2",
		run: func(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
			task, err := ops.MarkDone(ctx, c, in.task())
			if err != nil {
				return err
			}
			return out.result(task, func() {
				out.say("task %s is marked done", task.ID)
				out.hintSteps(task.Next)
			})
		},
	}
}
