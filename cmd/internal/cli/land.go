package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

func landCommand() command {
	return command{
		name: "land", group: groupReview, everyday: true, args: "ID...", most: many, run: runLand,
		summary: "check tasks together, and put them on their target branch",
		details: "An ID may be a sprint, for its passing tasks. All of them land, or none. Your uncommitted edits are kept.",
		example: "land sprint-1 --squash",
		flags: append([]cli.Flag{
			listFlag("except", "leave out the task `ID`, and those that depend on it; repeat it for more"),
			boolFlag("resolve", "have the agents resolve what keeps the tasks from landing together, then show that and stop"),
			boolFlag("squash", "make one commit per task"),
			&cli.StringSliceFlag{Name: "message", Aliases: []string{"m"}, Usage: "give each new commit the message `TEXT`; repeat it for more paragraphs", KeepSpace: true},
			boolFlag("edit", "edit the message of each new commit in git's editor", "e"),
			stringFlag("branch", "land on the branch `NAME`, for a pull request: a new one, or one that 'land' made"),
			boolFlag("force", "land a NO_GO task, with the failing checks and blockers that its verdict shows"),
			boolFlag("only-new", "leave out what had landed and the target has since undone"),
			boolFlag("again", "land all of the work, also what the target has since undone"),
			boolFlag("dry-run", "print the plan", "n"),
			boolFlag("undo", "take the last landing back"),
		}, permissionFlags()...),
	}
}

func runLand(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	message := strings.TrimSpace(strings.Join(in.flags.StringSlice("message"), "\n\n"))
	switch err := cmp.Or(in.excludes("undo", "squash", "branch", "force", "message", "edit", "only-new", "again", "except", "resolve"),
		in.exclusive("only-new", "again"), in.excludes("resolve", "dry-run", "force", "only-new", "again")); {
	case err != nil:
		return err
	case in.flags.IsSet("message") && message == "":
		return usage("--message needs a text")
	case in.on("undo") == (len(in.args) > 0):
		return usage("'land' needs either the ids of tasks or --undo")
	case in.on("undo"):
		return undoLanding(ctx, c, out, in.on("dry-run"))
	case in.flags.IsSet("except") && len(in.list("except")) == 0:
		return usage("--except needs the ID of a task")
	case !in.on("resolve") && readPermissions(in) != (state.Permissions{}):
		return usage("only with --resolve does 'land' run an agent")
	}

	options := ops.LandOptions{
		Squash: in.on("squash"), Branch: in.flags.String("branch"), Force: in.on("force"), DryRun: in.on("dry-run"),
		Message: message, Edit: in.on("edit"), OnlyNew: in.on("only-new"), Again: in.on("again"),
	}
	if in.on("resolve") {
		if stopped, err := resolveToLand(ctx, c, in, out, options); stopped || err != nil {
			return err
		}
	}
	landing, err := ops.Land(ctx, c, in.args, options, in.list("except")...)
	if err == nil {
		return out.result(landing, func() { printLanding(ctx, c, out, landing) })
	}
	if landing != nil {
		for _, check := range landing.Checks {
			if !check.Passed {
				fmt.Fprint(out.stderr, show.Check(out.errStyle(), check))
			}
		}
	}
	return err
}

func printLanding(ctx context.Context, c *ops.Caller, out *printer, landing *ops.Landing) {
	style := out.style()
	methods := map[string]string{
		"keep": out.text("its commits as they are"), "replay": out.text("its commits replayed"),
		"squash": out.text("one commit"), "skip": out.text("nothing left to land"), "merge": out.text("its new base merged in"),
	}
	var rows [][]string
	for _, task := range landing.Tasks {
		rows = append(rows, []string{style.Bold(string(task.ID)), cell(short(task.Commit)), methods[task.Method], cell(task.Title)})
	}
	out.table([]string{"ID", "COMMIT", "AS", "TITLE"}, rows, 3)
	for _, skipped := range landing.Skipped {
		why := show.Styled(term.Safe(skipped.Reason))
		if task, err := ops.GetRecord(ctx, c, string(skipped.ID)); err == nil {
			why = show.StandingAndWhy(style, task.Standing, task.Why)
		}
		out.say("left out %s: %s", skipped.ID, why)
	}
	for _, excepted := range landing.Excepted {
		out.say("left out %s: %s", excepted.ID, show.Styled(style.Text("%v", excepted.Reason)))
	}
	for _, check := range landing.Checks {
		out.print(show.Check(style, check))
	}
	for _, concern := range landing.Concerns {
		out.print(style.Bold(string(concern.ID)) + " " + show.Concern(style, concern.Concern))
	}

	switch {
	case landing.DryRun:
		out.say("this would land on %s, if the checks pass; nothing has changed", landing.Branch)
		return
	case landing.After == landing.Before:
		out.say("there was nothing to land on %s", landing.Branch)
		return
	case len(landing.Checks) == 0:
		out.note("no checks are configured, so this tree is unverified")
	}
	out.say("landed on %s, now at %s", landing.Branch, short(landing.After))
	if landing.Base == "" {
		out.hint("take it back with 'git deckent land --undo', or remove the worktrees with 'git deckent clean'")
		return
	}
	if landing.On != "" {
		out.say("%s is stacked on %s", landing.Branch, landing.On)
	}
	out.hint("push it for a pull request with 'git deckent pr %s', or only push it with 'git push -u origin %s'",
		strings.Join(landedIDs(landing), " "), term.ShellQuote(landing.Branch))
	out.hint("take it back with 'git deckent land --undo'")
}

func landedIDs(landing *ops.Landing) (ids []string) {
	for _, task := range landing.Tasks {
		ids = append(ids, string(task.ID))
	}
	return ids
}

func undoLanding(ctx context.Context, c *ops.Caller, out *printer, dryRun bool) error {
	undone, err := ops.UndoLanding(ctx, c, dryRun)
	if err != nil {
		return err
	}
	return out.result(undone, func() {
		switch tasks := strings.Join(landedIDs(undone), ", "); {
		case undone.DryRun:
			out.say("would take %s back off %s", tasks, undone.Branch)
		case undone.After == "":
			out.say("took %s back, and deleted the branch %s; it was at %s", tasks, undone.Branch, short(undone.Before))
		default:
			out.say("took %s back off %s, now at %s; it was at %s", tasks, undone.Branch, short(undone.After), short(undone.Before))
		}
	})
}
