package ops

import (
	"slices"

	"github.com/git-deckent/git-deckent/state"
)

// exceptedAmong gives the reason for each task that is left out by name, and for each that needs one of those.
func exceptedAmong(tasks []*Task, except []state.TaskID) map[state.TaskID]string {
	excepted := map[state.TaskID]string{}
	isNamed := func(id state.TaskID) bool { return slices.Contains(except, id) }
	for _, task := range tasks {
		if !landsWithSprint(task) {
			continue
		}
		if isNamed(task.ID) {
			excepted[task.ID] = say("you have left it out")
		} else if i := slices.IndexFunc(task.facts.landsWith, isNamed); i >= 0 {
			excepted[task.ID] = say("it is built on %s, which is left out", task.facts.landsWith[i])
		}
	}
	return excepted
}
