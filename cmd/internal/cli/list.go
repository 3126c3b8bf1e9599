package cli

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
)

func listCommand() command {
	return command{
		name: "list", aliases: []string{"ls"}, group: groupTasks, everyday: true, run: runList,
		summary: "list the tasks, and where each stands",
		example: "list --all",
		flags:   []cli.Flag{boolFlag("all", "include cleaned tasks", "a")},
	}
}

func runList(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	tasks, err := ops.ListTasks(ctx, c, in.on("all"))
	if err != nil {
		return err
	}
	return out.result(tasks, func() {
		if len(tasks) == 0 {
			out.hint("there is no task; make one with 'git deckent run PROMPT' or 'git deckent new'")
			return
		}
		printTasks(out, tasks...)
		out.print(show.Pulls(out.style(), tasks))
		for _, task := range tasks {
			if task.Broken != "" {
				out.note("%v", task.Broken)
			}
		}
		out.hintSteps(ops.StepsToRead(tasks))
	})
}
