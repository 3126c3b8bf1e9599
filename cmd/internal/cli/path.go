package cli

import (
	"context"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

func pathCommand() command {
	return command{
		name: "path", group: groupTasks, args: "ID", most: 1,
		summary: "print the path of a task's worktree",
		example: "path 1-2",
		run: func(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
			task, err := ops.FindWorktree(ctx, c, in.task())
			if err != nil {
				return err
			}
			return out.result(struct {
				ID   state.TaskID `json:"id"`
				Path string       `json:"path"`
			}{task.ID, task.Dir()}, func() { out.say("%s", task.Dir()) })
		},
	}
}
