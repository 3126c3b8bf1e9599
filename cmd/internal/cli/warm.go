package cli

import (
	"context"
	"strconv"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state/config"
)

func warmCommand() command {
	return command{
		name: "warm", group: groupTasks, args: "N", least: 1, most: 1,
		summary: "prepare spare checkouts, so that new tasks start at once",
		details: "A new task takes a spare and writes only the files that differ. 'clean --purge' drops them.",
		example: "warm 4",
		run: func(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
			wanted, err := strconv.Atoi(in.args[0])
			if err != nil || wanted < 1 || wanted > config.MaxSpares {
				return usage("N is %q, and must be a number from 1 to %d", in.args[0], config.MaxSpares)
			}
			spares, err := ops.Warm(ctx, c, wanted, func(next int) { out.progress("preparing spare checkout %d of %d", next, wanted) })
			if err != nil {
				return err
			}
			return out.result(struct {
				Spares int `json:"spares"`
			}{spares}, func() { out.say("%d spare checkout(s) are ready", spares) })
		},
	}
}
