package cli

import (
	"cmp"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/runner"
)

func updateCommand() command {
	return command{
		name: "update", group: groupReview, args: "ID", most: 1,
		summary: "replay a task's work on the new state of its target and dependencies",
		details: "On a conflict it changes nothing, and names the files.",
		example: "update 1-2 --resolve",
		flags: append(runFlags(),
			boolFlag("resolve", "leave conflict markers in the worktree, and hand them to the task's agent"),
			stringFlag("target", "move the task to the target `BRANCH`"),
			&cli.StringSliceFlag{Name: "keep-task", Usage: "resolve a conflict that has no markers with the task's `FILE`", KeepSpace: true},
			&cli.StringSliceFlag{Name: "keep-target", Usage: "resolve one with the target's `FILE`", KeepSpace: true},
			boolFlag("only-new", "drop what had landed and the target has since undone"),
			boolFlag("again", "keep all of the work, also what the target has since undone"),
			boolFlag("undo", "put the task back as it was before its last update")),
		run: runUpdate,
	}
}

func runUpdate(s *session) error {
	options, err := s.runOptions()
	if err = cmp.Or(err, checkUpdateFlags(s)); err != nil {
		return err
	}
	if s.flags.IsSet("keep-task") || s.flags.IsSet("keep-target") {
		return runChoose(s)
	}
	if s.on("undo") {
		_, err := s.change((*runner.Runner).UndoUpdate, func(view *runner.View) {
			s.say("task %s is as it was before its last update", view.ID)
			s.hint("the same command again brings back what it held just now")
		})
		return err
	}
	r, task, err := s.task()
	if err != nil {
		return err
	}
	updated, err := r.UpdateWith(s.ctx, task.ID, runner.UpdateOptions{
		Resolve: s.on("resolve"), Target: s.flags.String("target"), OnlyNew: s.on("only-new"), Again: s.on("again"),
	})
	if err != nil {
		return err
	}
	if len(updated.Conflicts) > 0 {
		s.progress("conflicts are left in %s; 'git deckent update %s --undo' goes back", strings.Join(updated.Conflicts, ", "), task.ID)
		for _, choice := range updated.Choices() {
			s.note(choice.Format, choice.Args...)
		}
		if running, err := r.HandOver(s.ctx, updated, options); err != nil {
			return err
		} else if running != nil {
			return s.accompany(r, running)
		}
	}
	return s.result(r.View(s.ctx, updated.Task), func() {
		if updated.Task.Target != task.Target {
			s.say("task %s is now for %s", task.ID, updated.Task.Target)
		}
		switch {
		case !updated.Changed:
			s.say("task %s has nothing to take in", task.ID)
		case len(updated.Conflicts) > 0:
			s.say("task %s has no agent to ask, so the conflicts are yours to resolve, in %s", task.ID, task.Path)
		default:
			s.say("task %s now stands on %s", task.ID, short(updated.Task.Lineage.Base))
			s.hint("judge the new tree with 'git deckent verify %s', or go back with 'git deckent update %[1]s --undo'", task.ID)
		}
	})
}

// checkUpdateFlags keeps apart the three things that the command does: update, choose a side, and undo.
func checkUpdateFlags(s *session) error {
	for _, flag := range []string{"resolve", "target", "only-new", "again"} {
		if err := cmp.Or(s.exclusive(flag, "undo", "keep-task"), s.exclusive(flag, "undo", "keep-target")); err != nil {
			return err
		}
	}
	if s.flags.IsSet("target") && s.flags.String("target") == "" {
		return usage("--target needs the name of a branch")
	}
	return s.exclusive("only-new", "again")
}

func runChoose(s *session) error {
	r, task, err := s.task()
	if err != nil {
		return err
	}
	keepTask := s.flags.StringSlice("keep-task")
	keepTarget := s.flags.StringSlice("keep-target")
	task, err = r.Choose(s.ctx, task.ID, keepTask, keepTarget)
	if err != nil {
		return err
	}
	return s.result(r.View(s.ctx, task), func() {
		for _, path := range keepTask {
			s.say("%s is as the task had it", path)
		}
		for _, path := range keepTarget {
			s.say("%s is as the target has it", path)
		}
		s.hint("when no conflict is left, judge the task with 'git deckent verify %s'", task.ID)
	})
}
