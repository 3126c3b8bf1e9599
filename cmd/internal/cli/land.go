package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

func landCommand() command {
	return command{
		name: "land", group: groupReview, args: "ID...", most: many,
		summary: "check tasks together, and put them on their target branch",
		details: "An ID may be a sprint, for its passing tasks. All of them land, or none. Your uncommitted edits are kept.",
		example: "land sprint-1 --squash",
		flags: []cli.Flag{
			boolFlag("squash", "make one commit per task"),
			&cli.StringSliceFlag{Name: "message", Aliases: []string{"m"}, Usage: "give each new commit the message `TEXT`; repeat it for more paragraphs", KeepSpace: true},
			stringFlag("branch", "land on the new branch `NAME`, for a pull request"),
			boolFlag("force", "land a NO_GO task, with the failing checks that its verdict shows"),
			boolFlag("only-new", "leave out what had landed and the target has since undone"),
			boolFlag("again", "land all of the work, also what the target has since undone"),
			boolFlag("dry-run", "print the plan", "n"),
			boolFlag("undo", "take the last landing back"),
		},
		run: runLand,
	}
}

func runLand(s *session) error {
	for _, flag := range []string{"squash", "branch", "force", "message", "only-new", "again"} {
		if err := s.exclusive("undo", flag); err != nil {
			return err
		}
	}
	if err := s.exclusive("only-new", "again"); err != nil {
		return err
	}
	message := strings.TrimSpace(strings.Join(s.flags.StringSlice("message"), "\n\n"))
	if s.flags.IsSet("message") && message == "" {
		return usage("--message needs a text")
	}
	if s.on("undo") == (len(s.args) > 0) {
		return usage("'land' needs either the ids of tasks or --undo")
	}
	r, err := s.open()
	if err != nil {
		return err
	}
	if s.on("undo") {
		undone, err := r.UndoLanding(s.ctx, s.on("dry-run"))
		if err != nil {
			return err
		}
		return s.result(undone, func() { s.showUndone(undone) })
	}

	landing, err := r.Land(s.ctx, s.args, runner.LandOptions{
		Squash: s.on("squash"), Branch: s.flags.String("branch"), Force: s.on("force"), DryRun: s.on("dry-run"),
		Message: message, OnlyNew: s.on("only-new"), Again: s.on("again"),
	})
	if err != nil {
		if landing != nil {
			s.showFailedChecks(landing.Checks)
		}
		return err
	}
	return s.result(landing, func() { s.showLanding(landing) })
}

func (s *session) showFailedChecks(checks []state.CheckResult) {
	var plain term.Palette
	for _, check := range checks {
		if !check.Passed {
			fmt.Fprintln(s.stderr, s.checkText(plain, check))
			writeIndented(s.stderr, plain, check.Output)
		}
	}
}

func (s *session) showLanding(landing *runner.Landing) {
	p := s.palette()
	methods := map[string]string{
		"keep": s.text("its commits as they are"), "replay": s.text("its commits replayed"),
		"squash": s.text("one commit"), "skip": s.text("nothing left to land"),
	}
	rows := make([][]string, len(landing.Tasks))
	for i, task := range landing.Tasks {
		rows[i] = []string{p.Bold(string(task.ID)), orDash(short(task.Commit)), methods[task.Method], term.Safe(task.Title)}
	}
	s.table([]string{"ID", "COMMIT", "AS", "TITLE"}, 3, rows)
	for _, skipped := range landing.Skipped {
		s.say("left out %s: %s", skipped.ID, skipped.Reason)
	}
	for _, check := range landing.Checks {
		s.say("%s", styled(s.checkText(p, check)))
	}

	switch {
	case landing.DryRun:
		s.say("this would land on %s, if the checks pass; nothing has changed", landing.Branch)
		return
	case landing.After == landing.Before:
		s.say("there was nothing to land on %s", landing.Branch)
		return
	case len(landing.Checks) == 0:
		s.note("no checks are configured, so this tree is unverified")
	}
	s.say("landed on %s, now at %s", landing.Branch, short(landing.After))
	if landing.Before == "" {
		s.hint("open a pull request after 'git push -u origin %s'", term.ShellQuote(landing.Branch))
	}
	s.hint("take it back with 'git deckent land --undo', or remove the worktrees with 'git deckent clean'")
}

func (s *session) showUndone(undone *runner.Landing) {
	var ids []state.TaskID
	for _, task := range undone.Tasks {
		ids = append(ids, task.ID)
	}
	switch {
	case undone.DryRun:
		s.say("would take %s back off %s", joinIDs(ids, ", "), undone.Branch)
	case undone.After == "":
		s.say("took %s back, and deleted the branch %s; it was at %s", joinIDs(ids, ", "), undone.Branch, short(undone.Before))
	default:
		s.say("took %s back off %s, now at %s; it was at %s", joinIDs(ids, ", "), undone.Branch, short(undone.After), short(undone.Before))
	}
}
