package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

// runRivals runs one prompt several times side by side, and ends by comparing the results. One pass is a success.
func runRivals(ctx context.Context, c *ops.Caller, in *input, out *printer, asked ops.NewTask) error {
	options, err := readRunOptions(in)
	if err != nil {
		return err
	}
	tasks, err := ops.RunRivals(ctx, c, asked, in.list("agent"), in.flags.Int("attempts"), options)
	var ids []string
	for _, task := range tasks {
		ids = append(ids, string(task.ID))
	}
	switch {
	case err != nil && len(tasks) == 0:
		return err
	case err != nil && ctx.Err() != nil:
		return cmp.Or[error](stopRuns(ctx, c, out, tasks), statusInterrupted)
	case err != nil:
		out.note("not every rival has started; 'git deckent list' shows where these stand: %s", strings.Join(ids, ", "))
		return err
	case in.on("detach"):
		err := showOutcomes(out, tasks, false)
		out.hint("block with 'git deckent wait %s', then rank them with 'git deckent compare %s'", strings.Join(ids, " "), ids[0])
		return err
	}

	ending, err := streamRuns(ctx, c, in.user, out, tasks...)
	if err != nil {
		return err
	}
	comparison, err := ops.Compare(context.WithoutCancel(ctx), c, ids)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(comparison.Ranking, func(rival *ops.Contender) bool { return statusOfTasks(rival.Task) == nil }) {
		ending = cmp.Or[error](ending, statusFailed)
	}
	return cmp.Or(out.result(comparison, func() { printComparison(out, comparison) }), ending)
}
