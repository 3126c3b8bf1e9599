package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

func prCommand() command {
	return command{
		name: "pr", group: groupReview, args: "ID...", most: many, run: runPull,
		summary: "check tasks, push them, and open or update their pull requests",
		details: "An ID may be a sprint, for its passing tasks. Each task gets a pull request, stacked on that of the task it is built on. It never merges.",
		example: "pr sprint-1 --draft",
		flags: slices.Concat([]cli.Flag{
			boolFlag("single", "make one pull request for all of the tasks"),
			boolFlag("draft", "open new pull requests as drafts"),
			stringFlag("remote", "push to the remote `NAME`, such as your fork"),
			boolFlag("squash", "make one commit per task"),
			boolFlag("force", "publish a NO_GO task or what looks like a credential"),
			boolFlag("again", "open a new pull request in place of a closed one"),
			&cli.StringSliceFlag{Name: "message", Aliases: []string{"m"}, Usage: "give each new commit the message `TEXT`, and a new pull request its subject", KeepSpace: true},
			boolFlag("dry-run", "print the plan", "n"),
		}, syncFlags(), permissionFlags()),
	}
}

func runPull(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	message := strings.TrimSpace(strings.Join(in.flags.StringSlice("message"), "\n\n"))
	switch err := cmp.Or(in.excludes("sync", "again", "message"), in.excludes("watch", "again", "message")); {
	case err != nil:
		return err
	case in.anyOn("sync", "watch"):
		return runPullSync(ctx, c, in, out)
	case in.on("detach") || in.flags.IsSet("interval"):
		return usage("--detach goes with --sync, and --interval with --watch")
	case readPermissions(in) != (state.Permissions{}):
		return usage("only with --sync or --watch does 'pr' run an agent")
	case in.flags.IsSet("remote") && in.flags.String("remote") == "":
		return usage("--remote needs the name of a remote")
	case in.flags.IsSet("message") && message == "":
		return usage("--message needs a text")
	}
	published, err := ops.Publish(ctx, c, in.args, ops.PullOptions{
		Remote: in.flags.String("remote"), Single: in.on("single"), Draft: in.on("draft"),
		Squash: in.on("squash"), Force: in.on("force"), Again: in.on("again"), Message: message, DryRun: in.on("dry-run"),
		Progress: func(message state.Message) { out.progress(message.Format, message.Args...) },
	})
	if published == nil || len(published.Pulls) == 0 {
		return err
	}
	printed := out.result(published, func() { printPublication(ctx, c, out, published) })
	return cmp.Or(reportFailedPulls(out, published.Pulls, err), printed)
}

func printPublication(ctx context.Context, c *ops.Caller, out *printer, published *ops.Publication) {
	style := out.style()
	var rows [][]string
	for _, outcome := range published.Pulls {
		pull := cmp.Or(outcome.PullRequest, new(state.PullRequest))
		rows = append(rows, []string{style.Bold(tasksOf(outcome)), actionInWords(out, outcome, published.DryRun), cell(pull.Branch), cell(pull.Base), cell(pull.URL)})
	}
	out.table([]string{"ID", "RESULT", "BRANCH", "INTO", "LINK"}, rows, 0, 2, 3)
	for _, id := range published.Skipped {
		if task, err := ops.GetRecord(ctx, c, string(id)); err == nil {
			out.say("left out %s: %s", id, show.StandingAndWhy(style, task.Standing, task.Why))
		}
	}
	for _, outcome := range published.Pulls {
		for _, concern := range outcome.Concerns {
			out.print(style.Bold(string(concern.ID)) + " " + show.Concern(style, concern.Concern))
		}
	}
	hasAny := func(action string) bool {
		return slices.ContainsFunc(published.Pulls, func(outcome ops.PullOutcome) bool { return string(outcome.Action) == action })
	}
	switch {
	case published.DryRun:
		out.say("this would happen if the checks pass; nothing has changed")
	case hasAny("pushed"):
		out.note("the remote is on no known forge, so open the pull requests there yourself")
	case hasAny("opened") && !hasAny("failed"):
		out.hint("bring failed CI and reviewers' comments back with 'git deckent pr --sync'")
	}
}

func tasksOf(outcome ops.PullOutcome) string {
	var ids []string
	for _, id := range outcome.Tasks {
		ids = append(ids, term.Safe(string(id)))
	}
	return strings.Join(ids, ",")
}

func actionInWords(out *printer, outcome ops.PullOutcome, dryRun bool) string {
	words := map[string]string{
		"opened": out.text("opened"), "updated": out.text("updated"), "pushed": out.text("pushed"), "unchanged": out.text("up to date"),
		"merged": out.text("merged"), "closed": out.text("closed"), "empty": out.text("nothing to publish"), "failed": out.text("not published"),
	}
	if dryRun {
		words["opened"] = out.text("would open")
		words["updated"] = out.text("would update")
		words["pushed"] = out.text("would push")
	}
	return words[string(outcome.Action)]
}

// reportFailedPulls prints each failure once, and returns the error with which the command ends.
func reportFailedPulls(out *printer, outcomes []ops.PullOutcome, ending error) error {
	var failed, said []string
	for _, outcome := range outcomes {
		if outcome.Err == nil {
			continue
		}
		failed = append(failed, tasksOf(outcome))
		for _, check := range outcome.Checks {
			if !check.Passed {
				fmt.Fprint(out.stderr, show.Check(out.errStyle(), check))
			}
		}
		if !slices.Contains(said, outcome.Error) {
			out.printError(outcome.Err)
			said = append(said, outcome.Error)
		}
	}
	if len(failed) == 0 {
		return ending
	}
	if len(outcomes) > 1 {
		out.progress("not published: %s (%d of %d)", strings.Join(failed, ", "), len(failed), len(outcomes))
	}
	return cmp.Or[error](ending, statusFailed)
}
