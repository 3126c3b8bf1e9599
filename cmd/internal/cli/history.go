package cli

import (
	"cmp"
	"context"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
)

func historyCommand() command {
	return command{
		name: "history", group: groupSprints, run: runHistory,
		summary: "list the finished sprints, archived ones too, oldest first",
		example: "history --last 5",
		flags:   []cli.Flag{&cli.IntFlag{Name: "last", Usage: "show only the newest `N` sprints", DefaultText: "all"}},
	}
}

func runHistory(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	last := in.flags.Int("last")
	if in.flags.IsSet("last") && last < 1 {
		return usage("--last is %d, and must be 1 or more", last)
	}
	logs, unread := ops.History(ctx, c, last) // those that could be read come with the error
	if logs == nil {
		return unread
	}
	err := out.result(logs, func() {
		if len(logs) == 0 && unread == nil {
			sayNoSprintFinished(out)
		}
		var rows [][]string
		for _, log := range logs {
			rows = append(rows, []string{
				out.style().Bold(log.ID), strconv.Itoa(log.TotalTasks), strconv.Itoa(log.CompletedTasks), strconv.Itoa(log.TechDebtTasks),
				strconv.Itoa(log.NoGoTasks), log.Coverage(), term.Milliseconds(log.DurationMs), cell(log.Title),
			})
		}
		out.table([]string{"SPRINT", "TASKS", "PASSED", "DEBT", "FAILED", "COVERAGE", "TIME", "GOAL"}, rows, 7)
	})
	return cmp.Or(err, unread)
}
