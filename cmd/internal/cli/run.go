package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

func runCommand() command {
	return command{
		name: "run", group: groupTasks, everyday: true, args: "PROMPT | -- COMMAND...", most: many, takesCommand: true, run: runTask,
		summary: "run an agent or any program in a new task, and judge the result",
		details: "A PROMPT of - is read from stdin. The run outlives this terminal; Ctrl-C cancels it.",
		example: `run "Fix the login bug" --scope src/auth`,
		flags: slices.Concat([]cli.Flag{
			stringFlag("title", "call the task `TEXT`, not by the prompt's first line"),
			stringFlag("issue", "take the issue `NUMBER`, or its address, as the task; a PROMPT adds to it"),
			listFlag("agent", "run the agent `NAME`; several, as in codex,claude, run as rivals"),
			executorFlag(),
			&cli.IntFlag{Name: "attempts", Value: 1, Usage: "run `N` rivals of each agent on one baseline, and compare them"},
			stringFlag("model", "ask for `MODEL`: opus, sonnet, haiku or the agent's own name for one"),
			stringFlag("effort", "ask for low, normal or high `EFFORT`"),
			boolFlag("here", "work in your own checkout, not in a worktree"),
		}, runFlags(), originFlags()),
	}
}

func runTask(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	if in.flags.Int("attempts") < 1 {
		return usage("--attempts must be 1 or more")
	}
	asked, err := readNewTask(in)
	if err != nil {
		return err
	}
	if len(in.list("agent")) > 1 || in.flags.Int("attempts") > 1 {
		return runRivals(ctx, c, in, out, asked)
	}
	return startAndFollow(ctx, c, in, out, func(options ops.RunOptions) (*ops.Task, error) { return ops.Run(ctx, c, asked, options) })
}

func readNewTask(in *input) (asked ops.NewTask, err error) {
	asked = readOrigin(in)
	asked.Title = in.flags.String("title")
	asked.Model = in.flags.String("model")
	asked.Issue = in.flags.String("issue")
	asked.Here = in.on("here")
	asked.Command = in.program
	if agents := in.list("agent"); len(agents) > 0 {
		asked.Agent = agents[0]
	}
	asked.Executor, err = readExecutor(in)
	if err != nil {
		return asked, err
	}
	asked.Effort, err = in.choice("effort", "low", "normal", "high")
	if err != nil {
		return asked, err
	}
	words := in.args
	// "--" is also what keeps a prompt that starts with a dash from being taken for a flag.
	if len(words) == 0 && len(in.program) > 0 && (asked.Agent != "" || strings.HasPrefix(in.program[0], "-")) {
		words = in.program
		asked.Command = nil
	}
	asked.Prompt, err = in.prose(words)
	switch {
	case err != nil:
		return asked, err
	case in.flags.IsSet("issue") && asked.Issue == "":
		return asked, usage("--issue needs the number of an issue")
	case len(asked.Command) > 0 && asked.Issue != "":
		return asked, usage("--issue and a COMMAND after -- do not go together: an issue is outside text, for an agent to read")
	case len(asked.Command) == 0 && asked.Issue == "" && strings.TrimSpace(asked.Prompt) == "":
		return asked, usage("'run' needs a PROMPT, or a COMMAND after --")
	case len(asked.Command) > 0 && asked.Agent != "":
		return asked, usage("--agent and a COMMAND after -- do not go together")
	}
	return asked, nil
}

func executorFlag() cli.Flag {
	return stringFlag("executor", "run workers and checks in the containers of the executor `NAME`; local means this machine")
}

// readExecutor refuses an empty name, as from an unset variable, which might put the work on this machine.
func readExecutor(in *input) (string, error) {
	name := strings.TrimSpace(in.flags.String("executor"))
	if in.flags.IsSet("executor") && name == "" {
		return "", usage("--executor needs the name of an executor, or local")
	}
	return name, nil
}

func runFlags() []cli.Flag {
	return append(permissionFlags(),
		boolFlag("detach", "return at once, and leave the task running"),
		&cli.DurationFlag{Name: "timeout", Usage: "stop the worker after `TIME`, such as 45m", DefaultText: "task_timeout"})
}

func permissionFlags() []cli.Flag {
	return []cli.Flag{
		boolFlag("unattended", "wait for nobody, in a sandbox that also holds set-up and the checks"),
		boolFlag("auto-approve", "approve every request; questions still wait for you"),
		boolFlag("sandbox-mode", "confine the worker's writes to its worktree and the build caches"),
	}
}

func readPermissions(in *input) state.Permissions {
	return state.Permissions{AutoApprove: in.on("auto-approve"), Sandbox: in.on("sandbox-mode"), Unattended: in.on("unattended")}
}

// readAttended reports --unattended=false, which overrides the setting.
func readAttended(in *input) bool { return in.flags.IsSet("unattended") && !in.on("unattended") }

func readRunOptions(in *input) (ops.RunOptions, error) {
	options := ops.RunOptions{Timeout: in.flags.Duration("timeout"), Permissions: readPermissions(in), Attended: readAttended(in)}
	if in.flags.IsSet("timeout") && options.Timeout <= 0 {
		return options, usage("--timeout must be more than zero, as in 45m")
	}
	return options, nil
}

// startAndFollow starts a run as the runFlags say, and follows it.
func startAndFollow(ctx context.Context, c *ops.Caller, in *input, out *printer, start func(ops.RunOptions) (*ops.Task, error)) error {
	options, err := readRunOptions(in)
	if err != nil {
		return err
	}
	task, err := start(options)
	if err != nil {
		return err
	}
	return followRun(ctx, c, in, out, task)
}
