package cli

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/web"
)

func webCommand() command {
	return command{
		name: "web", group: groupWatch, everyday: true,
		summary: "supervise and review the tasks of all your projects in a browser",
		details: "The link holds the token that approvals need. Stopping the server disturbs no run.",
		example: "web --no-open",
		flags:   []cli.Flag{portFlag(), boolFlag("no-open", "print the link, and open no browser")},
		run: func(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
			return serve(ctx, c, in, out, web.Files())
		},
	}
}
