package cli

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/git-deckent/git-deckent/cmd/internal/tmux"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/runner/project"
	"github.com/git-deckent/git-deckent/state"
)

func startCommand() command {
	return command{
		name: "start", group: groupSprints, args: "[FILE]", most: 1,
		summary: "run the tasks of DIRECTIVES.md side by side, each in its own worktree",
		details: "--base also takes a sprint, to build on its passing tasks.\nThe sprint outlives this terminal. Ctrl-C pauses it: running workers finish, and no more begin.",
		example: "start",
		flags: append(slices.Concat(startingPointFlags(), permissionFlags()), modeFlag(),
			listFlag("only", "run only the tasks with these `NUMBERS`, and what they depend on"),
			boolFlag("force", "skip the doctor's pre-flight"),
			boolFlag("dry-run", "show the plan, and start nothing", "n"),
			boolFlag("again", "run directives that have run before"),
			boolFlag("detach", "return at once, and leave the sprint running"),
			boolFlag("watch", "show the sprint in tmux, as 'watch' does"),
			boolFlag("resume", "follow the running sprint, or revive a paused one"),
			boolFlag("abandon", "give up the running or paused sprint")),
		run: runStart,
	}
}

func runStart(s *session) error {
	if err := cmp.Or(s.exclusive("dry-run", "resume", "abandon"), s.exclusive("watch", "dry-run", "abandon"), s.exclusive("watch", "json")); err != nil {
		return err
	}
	options, err := s.startOptions()
	if err != nil {
		return err
	}
	if s.on("dry-run") {
		return runPlan(s, options.Only)
	}
	b, err := s.brain()
	if err == nil && s.on("watch") {
		_, err = s.tmuxSession() // refuses before anything has started
	}
	if err != nil {
		return err
	}
	var record *state.Sprint
	switch {
	case s.on("abandon"):
		record, err = b.Abandon(s.ctx)
	case s.on("resume"):
		record, err = b.Resume(s.ctx)
	default:
		record, err = b.Start(s.ctx, options)
	}
	if err != nil {
		return err
	}
	if s.on("watch") {
		if err := s.enterTmux(tmux.Watch); err != nil {
			s.report(err) // the sprint runs all the same
		}
	}
	if s.on("abandon") || s.on("detach") {
		_, err := s.showSprint(b, record)
		return err
	}

	s.progress("%s: %d task(s) from %s, up to %d at once", record.ID, len(record.TaskIDs), short(record.Baseline), record.Settings.Active().MaxWorkers)
	id := record.ID
	record, err = s.followSprint(b, id)
	interrupted := s.ctx.Err() != nil
	if interrupted {
		s.ctx = context.WithoutCancel(s.ctx)
		if err = b.Pause(id); err == nil {
			record, err = b.Follow(s.ctx, id, func(*brain.Status) {})
		}
	}
	if err != nil {
		return err
	}
	sprint, err := s.showSprint(b, record)
	switch {
	case err != nil:
		return err
	case interrupted:
		return statusInterrupted
	case !sprint.Passed():
		return statusFailed
	}
	return nil
}

func (s *session) startOptions() (options brain.StartOptions, err error) {
	options = brain.StartOptions{
		File: s.optionalArg(), Base: s.flags.String("base"), Target: s.flags.String("target"),
		WithChanges: s.on("with-changes"), Again: s.on("again"), Permissions: s.permissions(),
	}
	if !s.on("force") {
		options.Preflight = project.Preflight
	}
	for _, word := range s.list("only") {
		number, err := strconv.Atoi(word)
		if err != nil {
			return options, usage("--only takes the numbers of tasks, as in 1,3; %q is not one", word)
		}
		options.Only = append(options.Only, number)
	}
	for _, flag := range []string{"base", "target", "with-changes", "mode", "only", "again", "auto-approve", "sandbox-mode"} {
		err = cmp.Or(err, s.exclusive("resume", flag)) // a sprint goes on as it began
	}
	if err == nil {
		options.Mode, err = s.planningMode()
	}
	return options, err
}
