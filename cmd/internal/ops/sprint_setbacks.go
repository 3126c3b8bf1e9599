package ops

import (
	"slices"

	"github.com/git-deckent/git-deckent/state"
)

// Setback is a task that keeps its sprint from passing, and that only the user can take further.
type Setback struct {
	TaskID state.TaskID `json:"taskId"`
	// Blocks lists the tasks that have not run because of it.
	Blocks []state.TaskID `json:"blocks,omitempty"`
	// Remedy says what to do. The task's own why says what is wrong.
	Remedy string `json:"remedy"`
}

// setbacksOf leaves out a task that is only blocked by another, since fixing that other one frees it.
func setbacksOf(sprint sprintFacts, conflicts []Conflict) (setbacks []Setback) {
	for _, task := range sprint.tasks {
		isGivenUp := task.Final || sprint.record.Status == state.SprintComplete
		if !isGivenUp || task.Status == state.StatusDone || task.State.Active() {
			continue
		}
		blocks := blockedBehind(task, sprint.tasks)
		if remedy := remedyFor(task, len(blocks) > 0, sprint, conflicts); remedy != "" {
			setbacks = append(setbacks, Setback{TaskID: task.ID, Blocks: blocks, Remedy: remedy})
		}
	}
	return setbacks
}

// remedyFor is empty if the task itself needs nothing of the user.
func remedyFor(task *Task, blocksOthers bool, sprint sprintFacts, conflicts []Conflict) string {
	mayGoOn := sprint.isLatest && !sprint.record.Abandoned
	neverRan := len(task.Runs) == 0
	switch {
	case task.State.Waiting() && mayGoOn && hasClashingDependencies(task):
		return remedyForClash(task, sprint.tasks, conflicts)
	case task.State.Waiting(), neverRan && !mayGoOn:
		return ""
	case (task.State == state.Cleaned || task.State == state.Cancelled) && !blocksOthers:
		return "" // the user chose that
	case neverRan && task.State != state.Failed:
		return say("plan it again in the next sprint, with the tasks that depend on it")
	case mayGoOn && (blocksOthers || neverRan):
		return say("%v; then resume the sprint", remedyForFailure(task))
	}
	return remedyForFailure(task)
}

// blockedBehind finds the tasks that wait for one, directly or through others.
func blockedBehind(blocker *Task, tasks []*Task) []state.TaskID {
	chain := []state.TaskID{blocker.ID}
	for next := 0; next < len(chain); next++ {
		for _, task := range tasks {
			if task.State.Waiting() && slices.Contains(task.facts.blockedBy, chain[next]) && !slices.Contains(chain, task.ID) {
				chain = append(chain, task.ID)
			}
		}
	}
	return slices.SortedFunc(slices.Values(chain[1:]), state.TaskID.Compare)
}

func remedyForFailure(task *Task) string {
	switch {
	case task.State == state.Cleaned:
		return say("restore it, and make it pass")
	case task.NeedsVerify():
		return say("run its checks again, since it has changed")
	case task.Advice != "":
		return task.Advice
	case len(task.Runs) == 0:
		return say("fix what kept it from starting")
	}
	return say("reply to its agent, or fix its worktree and run its checks, or mark it done")
}

// hasClashingDependencies reports whether a task was blocked although all of its dependencies have passed.
func hasClashingDependencies(task *Task) bool {
	return len(task.facts.blockedBy) == 0 && len(task.BlockedBy) > 0 && task.Problem != ""
}

func remedyForClash(blocked *Task, tasks []*Task, conflicts []Conflict) string {
	for _, task := range tasks {
		if slices.Contains(blocked.BlockedBy, task.ID) && task.NeedsVerify() {
			return say("run the checks of %s, which has changed; then resume the sprint", task.ID)
		}
	}
	for _, conflict := range conflicts {
		if slices.Contains(blocked.BlockedBy, conflict.A) && slices.Contains(blocked.BlockedBy, state.TaskID(conflict.B)) {
			return say("change %s or %s so that they merge, and run its checks; then resume the sprint", conflict.A, conflict.B)
		}
	}
	return say("its dependencies no longer seem to conflict, so resume the sprint")
}
