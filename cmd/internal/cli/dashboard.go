package cli

import (
	"context"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/tui"
)

func dashboardCommand() command {
	return command{
		name: "dashboard", group: groupWatch, everyday: true, run: runDashboard,
		summary: "see every task live, and act on it with one key",
		details: "Press ? for the keys. Without a capable terminal this is 'status --watch'.",
		example: "dashboard",
	}
}

func runDashboard(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	if !in.user.hasScreen() || out.json {
		return watchStatus(ctx, c, out)
	}
	dashboard := tui.New()
	out.caller = ops.NewCaller(ops.Terminal, "", dashboard.Capture(callerOptions(out)))
	place, err := ops.Locate(ctx, out.caller)
	if err != nil {
		return err
	}
	return dashboard.Run(ctx, tui.Options{
		Caller: out.caller, Home: place.Home, Style: out.style(), Input: in.user.stdin, Output: out.stdout, Ring: ringer(out, ""),
	})
}
