package cli

import (
	"context"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

func retryCommand() command {
	return command{
		name: "retry", group: groupTasks, args: "ID", least: 1, most: 1, run: runRetry,
		summary: "make a separate task from the same prompt and baseline",
		example: "retry 1-2 --run",
		flags:   append(runFlags(), boolFlag("run", "start it too")),
	}
}

func runRetry(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	options, err := readRunOptions(in)
	if err != nil && in.on("run") {
		return err
	}
	task, err := ops.Retry(ctx, c, in.task())
	if err != nil {
		return err
	} else if !in.on("run") {
		return showOutcome(out, task)
	}
	task, err = ops.Spawn(ctx, c, string(task.ID), options)
	if err != nil {
		return err
	}
	return followRun(ctx, c, in, out, task)
}
