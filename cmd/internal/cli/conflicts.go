package cli

import (
	"context"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

func conflictsCommand() command {
	return command{
		name: "conflicts", group: groupReview, run: runConflicts,
		summary: "predict which tasks collide with each other or with their target",
		example: "conflicts --json",
	}
}

func runConflicts(ctx context.Context, c *ops.Caller, _ *input, out *printer) error {
	conflicts, err := ops.Conflicts(ctx, c)
	if err != nil {
		return err
	}
	return out.result(conflicts, func() {
		if len(conflicts) == 0 {
			out.say("no conflicts")
		}
		for _, conflict := range conflicts {
			out.say("task %s conflicts with %s in %s", conflict.A, conflict.B, strings.Join(conflict.Paths, ", "))
		}
		advice, _ := ops.AdviseOnConflicts(ctx, c, conflicts) // the list is of use without it
		for _, message := range advice {
			out.hint(message.Format, message.Args...)
		}
	})
}
