package cli

import (
	"context"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

func syncCommand() command {
	return command{
		name: "sync", group: groupProject,
		summary: "make CLAUDE.md and AGENTS.md refer to DECKENT.md",
		details: "Each starts with @DECKENT.md afterwards, and keeps the rest of its text. Missing files are created.",
		example: "sync",
		run: func(ctx context.Context, c *ops.Caller, _ *input, out *printer) error {
			files, err := ops.Sync(ctx, c)
			if err != nil {
				return err
			}
			return out.result(files, func() { printWrittenFiles(out, files) })
		},
	}
}

func printWrittenFiles(out *printer, files []ops.WrittenFile) {
	for _, file := range files {
		if file.Reason == "" {
			out.say("%-8s %s", file.Action, file.Path)
		} else {
			out.say("%-8s %s: %v", file.Action, file.Path, file.Reason)
		}
	}
}
