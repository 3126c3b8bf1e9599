package review

import (
	"slices"

	"github.com/git-deckent/git-deckent/state"
)

// Rivals returns those of the tasks that try the same brief as task does, as
// attempts or retries. It is among them itself, if it was given.
func (r *Reviewer) Rivals(task *state.Task, among []*state.Task) []*state.Task {
	rivalGroup := r.rivalGroup(task)
	return slices.DeleteFunc(slices.Clone(among), func(other *state.Task) bool { return r.rivalGroup(other) != rivalGroup })
}
