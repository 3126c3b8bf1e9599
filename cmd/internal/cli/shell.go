package cli

import (
	"context"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

func shellCommand() command {
	return command{
		name: "shell", group: groupTasks, args: "ID [-- COMMAND...]", least: 1, most: 1, takesCommand: true,
		summary: "open a shell, or run a command, in a task's worktree",
		details: "While a task's worker runs in a container, so does the shell.",
		example: "shell 1-2 -- go test ./...",
		run: func(ctx context.Context, c *ops.Caller, in *input, _ *printer) error {
			code, err := ops.Shell(ctx, c, in.task(), in.program)
			if err != nil {
				return err
			}
			return status(code)
		},
	}
}
