package cli

import (
	"context"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/cmd/internal/tmux"
	"github.com/git-deckent/git-deckent/state"
)

func attachCommand() command {
	return command{
		name: "attach", group: groupWatch,
		summary: "open this clone's tmux session: dashboard, brain, auditor, and a window per worker",
		details: "The windows are only views: closing one stops nothing.",
		example: "attach",
		run: func(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
			return enterTmux(ctx, c, in, out, tmux.Dashboard)
		},
	}
}

// tmuxSession refuses if the user could not be shown the session.
func tmuxSession(ctx context.Context, c *ops.Caller, in *input) (*tmux.Session, error) {
	if err := ops.RequireUser(ctx, c, in.command); err != nil {
		return nil, err
	}
	session, err := tmux.For(ctx, c)
	if err == nil && !in.user.hasScreen() && !tmux.Inside() {
		err = state.Refuse("tmux needs a terminal that can move its cursor").
			WithHint("'git deckent status --watch' and 'git deckent logs -f ID' print plain lines")
	}
	return session, err
}

func enterTmux(ctx context.Context, c *ops.Caller, in *input, out *printer, window string) error {
	session, err := tmuxSession(ctx, c, in)
	if err != nil {
		return err
	}
	cols, rows := term.Size(out.stdout)
	if err := session.Open(ctx, window, cols, rows); err != nil {
		return err
	}
	return session.Enter(ctx, window, in.user.stdin, out.stdout, out.stderr)
}
