package cli

import (
	"context"
	"os"

	"github.com/git-deckent/git-deckent/cmd/internal/demo"
	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

func demoCommand() command {
	return command{
		name: "demo", group: groupStart, everyday: true,
		summary: "watch a small sprint, with no agent, key or network",
		details: "It runs in a throwaway repository.",
		example: "demo",
		run: func(ctx context.Context, _ *ops.Caller, _ *input, out *printer) error {
			program, err := os.Executable()
			if err != nil {
				return err
			}
			return demo.Run(ctx, program, out.stdout, out.style().Palette, out.chosenLanguage())
		},
	}
}
