package cli

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

func trustCommand() command {
	return command{
		name: "trust", group: groupProject, run: runTrust,
		summary: "accept the commands in this project's configuration",
		details: "Until they are accepted, no worker, check or set-up command starts. Any change to them needs accepting again.",
		example: "trust --dry-run",
		flags:   []cli.Flag{boolFlag("dry-run", "show the commands without accepting them", "n")},
	}
}

func runTrust(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	trust, err := ops.Trust(ctx, c, !in.on("dry-run"))
	if err != nil {
		return err
	}
	return out.result(trust, func() {
		switch {
		case len(trust.Items) == 0 && trust.Accepted:
			out.say("this project's configuration has no command to accept")
		case trust.Accepted:
			out.say("accepted for this repository:")
		default:
			out.say("not accepted yet:")
		}
		for _, item := range trust.Items {
			out.say("  %s", item)
		}
	})
}

func confirmTrust(ctx context.Context, user *asker, out *printer, items []string) bool {
	out.progress("This project's configuration would run these on your machine:")
	for _, item := range items {
		out.progress("  %s", item)
	}
	return user.confirm(ctx, "Accept them?")
}
