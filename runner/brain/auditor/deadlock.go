package auditor

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/state"
)

// DetectDeadlocks returns one violation that names the tasks in dependency
// cycles, or none. A task that merely waits for a cycle is not named.
func DetectDeadlocks(tasks []*state.Task) []state.Violation {
	needs := map[state.TaskID][]state.TaskID{}
	for _, task := range tasks {
		needs[task.ID] = slices.Concat(task.Dependencies, task.StackedOn)
	}
	dropStartable(needs)
	var names []string
	for _, id := range slices.SortedFunc(maps.Keys(needs), state.TaskID.Compare) {
		if needsItself(needs, id) {
			names = append(names, string(id))
		}
	}
	if len(names) == 0 {
		return nil
	}
	return []state.Violation{{
		Type: state.CircularDependency, AgentID: "brain", Timestamp: time.Now().UTC(),
		Detail: "these tasks wait for each other: " + strings.Join(names, ", "),
	}}
}

// dropStartable is Kahn's algorithm: it leaves the tasks whose turn never comes.
func dropStartable(needs map[state.TaskID][]state.TaskID) {
	waits := map[state.TaskID]int{}
	neededBy := map[state.TaskID][]state.TaskID{}
	var ready []state.TaskID
	for id, others := range needs {
		for _, other := range others {
			if _, known := needs[other]; known {
				waits[id]++
				neededBy[other] = append(neededBy[other], id)
			}
		}
		if waits[id] == 0 {
			ready = append(ready, id)
		}
	}
	for ; len(ready) > 0; ready = ready[1:] {
		delete(needs, ready[0])
		for _, id := range neededBy[ready[0]] {
			waits[id]--
			if waits[id] == 0 {
				ready = append(ready, id)
			}
		}
	}
}

func needsItself(needs map[state.TaskID][]state.TaskID, id state.TaskID) bool {
	seen := map[state.TaskID]bool{}
	for queue := slices.Clone(needs[id]); len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; !seen[next] {
			seen[next] = true
			queue = append(queue, needs[next]...)
		}
	}
	return seen[id]
}
