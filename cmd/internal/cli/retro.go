package cli

import (
	"context"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
)

func retroCommand() command {
	return command{
		name: "retro", group: groupSprints,
		summary: "show the latest sprint's retrospective",
		example: "retro",
		run: func(ctx context.Context, c *ops.Caller, _ *input, out *printer) error {
			text, err := ops.ReadRetrospective(ctx, c)
			if err != nil {
				return err
			}
			return out.result(struct {
				Content string `json:"content"`
			}{text}, func() {
				if text == "" {
					sayNoSprintFinished(out)
				} else {
					out.print(term.SafeBlock(strings.TrimSpace(text)) + "\n")
				}
			})
		},
	}
}

func sayNoSprintFinished(out *printer) {
	out.progress("No sprint has finished yet.")
	out.hint("see what to do next with 'git deckent status'")
}
