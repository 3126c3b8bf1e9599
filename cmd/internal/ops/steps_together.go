package ops

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/state"
)

// mostNamedInFull is how many tasks a command names before it is worth making it shorter.
const mostNamedInFull = 8

// landsWithSprint reports whether a landing of the task's sprint is to have work of the task.
func landsWithSprint(task *Task) bool { return hasWorkToLand(task) && !goesToBranch(task.facts) }

// hasWorkToLand reports whether naming the task's sprint would ask to land work of the task.
func hasWorkToLand(task *Task) bool {
	return task.Passed() && task.State != state.Cleaned && task.Standing != Landed && task.Size.Files > 0
}

// stepsToLandTogether gives the command that lands the tasks that fit, and the one that has the agents fit the others.
func stepsToLandTogether(sprints []*state.Sprint, tasks []*Task, fit []state.TaskID, leftOut []state.Clash) (steps []Step) {
	if len(fit) > 0 {
		steps = append(stepsToPropose(tasks, fit), step("land "+namesToLand(sprints, tasks, fit), say("land what passed")))
	}
	canResolve := false
	all := slices.Clone(fit)
	for _, clash := range leftOut {
		canResolve = canResolve || clash.Kind != state.ClashRefused
		if clash.Kind != state.ClashRefused || len(clash.With) > 0 {
			all = append(all, clash.Task)
		}
	}
	if canResolve {
		steps = append(steps, step("land "+namesToLand(sprints, tasks, all)+" --resolve", say("have the agents make the rest fit")))
	}
	return steps
}

// namesToLand gives the arguments with which land takes the wanted tasks, and no other.
func namesToLand(sprints []*state.Sprint, tasks []*Task, wanted []state.TaskID) string {
	var names []string
	var except []state.TaskID
	single := slices.Clone(wanted)
	branch := ""
	for _, task := range tasks {
		if slices.Contains(wanted, task.ID) {
			single = append(single, task.facts.landsWith...)
			branch = cmp.Or(branch, branchFlag(task.facts))
		}
	}
	single = slices.Compact(slices.Sorted(slices.Values(single)))
	for _, sprint := range sprints {
		isMember := func(id state.TaskID) bool { return slices.Contains(sprint.TaskIDs, id) }
		others := slices.DeleteFunc(slices.Clone(single), isMember)
		var unwanted []state.TaskID
		for _, task := range tasks {
			if isMember(task.ID) && !slices.Contains(wanted, task.ID) && isInTheWay(task) {
				unwanted = append(unwanted, task.ID)
			}
		}
		if members := len(single) - len(others); members == 0 || len(unwanted) > mostNamedInFull && members < len(unwanted) {
			continue // it is shorter to name those that are wanted
		}
		names = append(names, sprint.ID)
		except = append(except, unwanted...)
		single = others
	}
	return strings.Join(slices.Concat(names, typedIDs(single), exceptFlags(except)), " ") + branch
}

// branchFlag is the end of a command that lands the task. It is empty if the task can land on its target itself.
func branchFlag(task taskFacts) string {
	if !task.needsBranch {
		return ""
	}
	return " --branch " + cmp.Or(task.SprintID, task.ID.Name())
}

// exceptFlags puts a long list into few flags, each of which fits a line.
func exceptFlags(ids []state.TaskID) (flags []string) {
	perFlag := 1
	if len(ids) > mostNamedInFull {
		perFlag = 7
	}
	for some := range slices.Chunk(typedIDs(ids), perFlag) {
		flags = append(flags, "--except "+strings.Join(some, ","))
	}
	return flags
}

// isInTheWay reports whether a landing of the task's sprint would land it, or be refused for it.
func isInTheWay(task *Task) bool {
	return hasWorkToLand(task) || task.Passed() && task.State != state.Cleaned && (task.facts.undone || task.Broken != "")
}

// typedIDs leaves out the zeros if the list is long.
func typedIDs(ids []state.TaskID) (typed []string) {
	for _, id := range slices.Sorted(slices.Values(ids)) {
		if sprint, number := id.Numbers(); len(ids) > mostNamedInFull {
			typed = append(typed, fmt.Sprintf("%d-%d", sprint, number))
		} else {
			typed = append(typed, string(id))
		}
	}
	return typed
}
