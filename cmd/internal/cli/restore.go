package cli

import (
	"context"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
	"github.com/git-deckent/git-deckent/state"
)

func restoreCommand() command {
	return command{
		name: "restore", group: groupReview, args: "ID", least: 1, most: 1,
		summary: "undo a clean: the same path, files, index and branch",
		example: "restore 1-2",
		run: func(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
			task, err := ops.Restore(ctx, c, in.task())
			if err != nil {
				return err
			}
			return out.result(task, func() {
				out.progress("restored task %s: %s", task.ID, show.StandingAndWhy(out.errStyle(), task.Standing, task.Why))
				if task.State != state.Cleaned && task.Path != "" {
					out.say("%s", task.Path)
				}
			})
		},
	}
}
