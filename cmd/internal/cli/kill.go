package cli

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

func killCommand() command {
	return command{
		name: "kill", aliases: []string{"stop"}, group: groupTasks, everyday: true, args: "ID...", most: many, run: runKill,
		summary: "cancel a task, and keep its work so far",
		example: "kill 1-2",
		flags:   []cli.Flag{boolFlag("all", "cancel every running task, and the rest of a running sprint")},
	}
}

func runKill(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	if in.on("all") == (len(in.args) > 0) {
		return usage("'kill' needs either the ID of a task or --all")
	}
	ids, err := ops.FindTaskIDs(ctx, c, in.args)
	if err != nil {
		return err
	}
	var tasks []*ops.Task
	if in.on("all") {
		tasks, err = ops.StopAll(ctx, c)
	}
	for _, id := range ids {
		if task, refusal := ops.Stop(ctx, c, string(id)); refusal != nil {
			err = out.report(refusal) // the others are stopped all the same
		} else {
			tasks = append(tasks, task)
		}
	}
	if err != nil {
		return err
	}
	if len(tasks) == 0 {
		out.note("no task is running")
	}
	return showOutcomes(out, tasks, len(in.args) == 1)
}
