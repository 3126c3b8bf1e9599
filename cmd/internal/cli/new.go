package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

func newCommand() command {
	return command{
		name: "new", group: groupTasks, args: "[TITLE]", most: many, flags: originFlags(), run: runNew,
		summary: "make a task with a branch and a worktree for hand work, and print its path",
		example: `new "Try the other parser" --base origin/main`,
	}
}

func runNew(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	asked := readOrigin(in)
	asked.Title = strings.Join(in.args, " ")
	task, failure := ops.OpenTask(ctx, c, asked) // if only its set-up failed, there is a task too
	if task == nil {
		return failure
	}
	err := out.result(task, func() {
		if failure == nil {
			out.progress("task %s starts from %s, on the branch %s", task.ID, short(task.Baseline), task.Branch)
			out.say("%s", task.Task.Path)
		}
	})
	return cmp.Or(err, failure)
}

func originFlags() []cli.Flag {
	return append(startingPointFlags(),
		listFlag("after", "start with the work of the task `ID`"),
		stringFlag("from", "take over the work of `BRANCH`"),
		listFlag("scope", "the files and folders, as `PATHS`, that the task may change"))
}

func startingPointFlags() []cli.Flag {
	return []cli.Flag{
		stringFlag("base", "start from `REV`"),
		stringFlag("target", "land on `BRANCH`, not on the current or configured one"),
		boolFlag("with-changes", "start from a snapshot of your uncommitted work"),
	}
}

// readOrigin reads the originFlags.
func readOrigin(in *input) ops.NewTask {
	return ops.NewTask{
		Base: in.flags.String("base"), Target: in.flags.String("target"), WithChanges: in.on("with-changes"),
		After: in.list("after"), From: in.flags.String("from"), Scope: in.list("scope"),
	}
}
