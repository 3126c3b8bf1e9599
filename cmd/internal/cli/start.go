package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/tmux"
)

func startCommand() command {
	return command{
		name: "start", group: groupSprints, everyday: true, args: "[FILE]", most: 1, run: runStart,
		summary: "run the tasks of DIRECTIVES.md side by side, in worktrees",
		details: "After 'plan FILE' or 'plan --issues', it runs that plan.\n--base also takes a sprint, to build on its passing tasks.\nThe sprint outlives this terminal. Ctrl-C pauses it: running workers finish, and no more begin.",
		example: "start",
		flags: append(slices.Concat(startingPointFlags(), permissionFlags()), modeFlag(), executorFlag(),
			listFlag("only", "run only the tasks with these `NUMBERS`, and what they depend on"),
			boolFlag("force", "skip the doctor's pre-flight"),
			boolFlag("dry-run", "show the plan, and start nothing", "n"),
			boolFlag("again", "run directives that have run before"),
			boolFlag("detach", "return at once, and leave the sprint running"),
			boolFlag("watch", "show the sprint in tmux, as 'watch' does"),
			boolFlag("resume", "follow the running sprint, or revive a paused one"),
			boolFlag("abandon", "give up the running or paused sprint")),
	}
}

func runStart(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	options, err := readStartOptions(in)
	if err == nil && in.on("watch") {
		_, err = tmuxSession(ctx, c, in) // refuses before anything has started
	}
	var record *ops.SprintRecord
	switch {
	case err != nil:
		return err
	case in.on("dry-run"):
		asked := ops.PlanOptions{File: options.File, Mode: options.Mode, Executor: options.Executor, Only: options.Only, DryRun: true, AsStart: true}
		sprint, err := ops.Plan(ctx, c, asked)
		if err != nil {
			return err
		}
		return showPlan(in, out, sprint)
	case in.on("abandon"):
		record, err = ops.AbandonSprint(ctx, c, "")
	case in.on("resume"):
		record, err = ops.ResumeSprint(ctx, c, "", options.Unattended)
	default:
		record, err = ops.StartSprint(ctx, c, ops.StartOptions{StartOptions: options, Force: in.on("force")})
	}
	if err != nil {
		return err
	}
	if in.on("watch") {
		if err := enterTmux(ctx, c, in, out, tmux.Watch); err != nil {
			out.printError(err) // the sprint runs all the same
		}
	}
	if in.anyOn("abandon", "detach") {
		_, err := showSprint(ctx, c, out, record.ID)
		return err
	}

	out.progress("%s: %d task(s) from %s, up to %d at once", record.ID, len(record.TaskIDs), short(record.Baseline), record.Settings.Active().MaxWorkers)
	err = followSprint(ctx, c, out, record.ID)
	if ctx.Err() != nil {
		return pauseSprint(context.WithoutCancel(ctx), c, out, record.ID)
	} else if err != nil {
		return err
	}
	if sprint, err := showSprint(ctx, c, out, record.ID); err != nil || sprint.Passed() {
		return err
	}
	return statusFailed
}

// pauseSprint is for after Ctrl-C, so it reports its own error.
func pauseSprint(ctx context.Context, c *ops.Caller, out *printer, id string) error {
	out.progress("pausing the sprint: running workers finish, and no more begin")
	err := ops.PauseSprint(ctx, c, id)
	if err == nil || errors.Is(err, ops.ErrNotRunning) {
		err = ops.FollowSprint(ctx, c, id, func(*ops.Status) {})
	}
	if err == nil {
		_, err = showSprint(ctx, c, out, id)
	}
	if err != nil {
		return out.report(err)
	}
	return statusInterrupted
}

func readStartOptions(in *input) (options ops.SprintOptions, err error) {
	options = ops.SprintOptions{
		File: in.optionalArg(), Base: in.flags.String("base"), Target: in.flags.String("target"),
		WithChanges: in.on("with-changes"), Again: in.on("again"), Permissions: readPermissions(in), Attended: readAttended(in),
	}
	for _, word := range in.list("only") {
		number, err := strconv.Atoi(word)
		if err != nil {
			return options, usage("--only takes the numbers of tasks, as in 1,3; %q is not one", word)
		}
		options.Only = append(options.Only, number)
	}
	if in.on("resume") && options.Attended {
		return options, usage("an unattended sprint stays so; leave out --unattended=false")
	}
	options.Executor, err = readExecutor(in)
	if err != nil {
		return options, err
	}
	options.Mode, err = readMode(in)
	return options, cmp.Or(
		in.exclusive("dry-run", "resume", "abandon"),
		in.excludes("watch", "dry-run", "abandon", "json"),
		in.excludes("resume", "base", "target", "with-changes", "mode", "executor", "only", "again", "auto-approve", "sandbox-mode"), // a sprint goes on as it began
		err)
}
