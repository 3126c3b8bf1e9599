package cli

import (
	"context"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

func spawnCommand() command {
	return command{
		name: "spawn", group: groupTasks, args: "ID", least: 1, most: 1, flags: runFlags(),
		summary: "run a task that waits to start, or to go on",
		example: "spawn 1-2 --detach",
		run: func(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
			return startAndFollow(ctx, c, in, out, func(options ops.RunOptions) (*ops.Task, error) {
				return ops.Spawn(ctx, c, in.task(), options)
			})
		},
	}
}
