package cli

import (
	"context"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

func chatCommand() command {
	return command{
		name: "chat", group: groupAgents, args: "ID", most: 1,
		summary: "open the agent's own interface on a task's conversation",
		example: "chat 1-2",
		run: func(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
			task, err := ops.GetRecord(ctx, c, in.task())
			if err != nil {
				return err
			}
			code, err := ops.Chat(ctx, c, in.task())
			if err != nil {
				return err
			}
			out.hint("if the work has changed, judge it again with 'git deckent verify %s'", task.ID)
			return status(code)
		},
	}
}
