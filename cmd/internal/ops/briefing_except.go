package ops

import (
	"slices"

	"github.com/git-deckent/git-deckent/state"
)

// exceptedAmong gives the reason for each task that the user has left out or has landed elsewhere, and for each that needs one of those.
func exceptedAmong(tasks []*Task, options BriefOptions) map[state.TaskID]string {
	tasks = slices.DeleteFunc(slices.Clone(tasks), func(task *Task) bool { return !landsWithSprint(task) })
	excepted := map[state.TaskID]string{}
	out := slices.Clone(options.Except)
	for _, task := range tasks {
		if options.Everything && task.Standing == Closed && len(task.Lineage.Landed) > 0 {
			excepted[task.ID] = task.Why
			out = append(out, task.ID)
		} else if slices.Contains(options.Except, task.ID) {
			excepted[task.ID] = say("you have left it out")
		}
	}
	isOut := func(id state.TaskID) bool { return slices.Contains(out, id) }
	for _, task := range tasks {
		if i := slices.IndexFunc(task.facts.landsWith, isOut); i >= 0 && !isOut(task.ID) {
			excepted[task.ID] = say("it is built on %s, which is left out", task.facts.landsWith[i])
		}
	}
	return excepted
}
