package cli

import (
	"context"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

func rejectCommand() command {
	return command{
		name: "reject", group: groupAgents, args: "ID", least: 1, most: 1,
		summary: "reject a request, named by its id or by its task's",
		example: "reject 1-2",
		run: func(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
			return respond(ctx, c, out, in.args[0], state.Reply{})
		},
	}
}
