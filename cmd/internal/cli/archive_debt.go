package cli

import (
	"context"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

func archiveDebtCommand() command {
	return command{
		name: "archive-debt", group: groupSprints,
		summary: "move resolved debt from .brain/DEBT.md to the archive",
		example: "archive-debt",
		run: func(ctx context.Context, c *ops.Caller, _ *input, out *printer) error {
			done, err := ops.ArchiveDebts(ctx, c)
			if err != nil {
				return err
			}
			return out.result(done, func() {
				if done.Archived == 0 {
					out.say("No resolved debt to archive; %d item(s) remain open", done.Remaining)
				} else {
					out.say("Archived %d resolved item(s) in .brain/archive/DEBT-ARCHIVE.md; %d remain open", done.Archived, done.Remaining)
				}
			})
		},
	}
}
