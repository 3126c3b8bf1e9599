package executor

import (
	"slices"

	"github.com/git-deckent/git-deckent/state"
)

// NamesOf lists the tasks' executors, each once. The empty name is this machine.
func NamesOf(tasks []*state.Task) []string {
	var names []string
	for _, task := range tasks {
		names = append(names, task.Executor)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
