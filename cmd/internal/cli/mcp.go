package cli

import (
	"context"
	"os"

	"github.com/git-deckent/git-deckent/cmd/internal/install"
	"github.com/git-deckent/git-deckent/cmd/internal/mcp"
	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
)

func mcpCommand() command {
	return command{
		name: "mcp", group: groupWatch,
		summary: "let an agent run tasks and sprints, as an MCP server on stdin and stdout",
		details: "The agent's host starts this. 'init' registers it in .mcp.json, which Claude Code reads.",
		example: "mcp",
		run: func(ctx context.Context, _ *ops.Caller, in *input, out *printer) error {
			program, err := os.Executable()
			if err != nil {
				return err
			}
			if term.IsTerminal(in.user.stdin) {
				out.note("this waits for an MCP client on stdin; 'git deckent init' registers it with Claude Code, and Ctrl-C ends it")
			}
			return mcp.Serve(ctx, in.user.stdin, out.stdout, mcp.Options{Version: install.Running().Version, Program: program})
		},
	}
}
