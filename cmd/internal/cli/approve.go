package cli

import (
	"context"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

func approveCommand() command {
	return command{
		name: "approve", group: groupAgents, everyday: true, args: "ID", least: 1, most: 1,
		summary: "approve a request, named by its id or by its task's",
		example: "approve 1-2",
		run: func(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
			return respond(ctx, c, out, in.args[0], state.Reply{Approved: true})
		},
	}
}
