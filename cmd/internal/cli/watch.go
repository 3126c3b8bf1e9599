package cli

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/tmux"
)

func watchCommand() command {
	return command{
		name: "watch", group: groupWatch,
		summary: "show the dashboard and the workers side by side in tmux",
		example: "watch --follow 1-2",
		flags:   []cli.Flag{stringFlag("follow", "show only the window of the task `ID`")},
		run: func(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
			if !in.flags.IsSet("follow") {
				return enterTmux(ctx, c, in, out, tmux.Watch)
			}
			ids, err := ops.FindTaskIDs(ctx, c, []string{in.flags.String("follow")})
			if err != nil {
				return err
			}
			return enterTmux(ctx, c, in, out, ids[0].Worker())
		},
	}
}
