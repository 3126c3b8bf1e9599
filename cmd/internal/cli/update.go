package cli

import (
	"cmp"
	"strings"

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
			boolFlag("undo", "put the task back as it was before its last update")),
		run: runUpdate,
	}
}

func runUpdate(s *session) error {
	options, err := s.runOptions()
	if err = cmp.Or(err, s.exclusive("resolve", "undo")); err != nil {
		return err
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
	updated, err := r.Update(s.ctx, task.ID, s.on("resolve"))
	if err != nil {
		return err
	}
	if len(updated.Conflicts) > 0 {
		s.progress("conflicts are marked in %s; 'git deckent update %s --undo' goes back", strings.Join(updated.Conflicts, ", "), task.ID)
		if running, err := r.HandOver(s.ctx, updated, options); err != nil {
			return err
		} else if running != nil {
			return s.accompany(r, running)
		}
	}
	return s.result(r.View(s.ctx, updated.Task), func() {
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
