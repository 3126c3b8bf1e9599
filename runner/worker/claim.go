package worker

import (
	"cmp"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/redact"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/state"
)

// ClaimError reports a task that is not there for the taking.
type ClaimError struct {
	Task  state.TaskID
	State state.State
	// Worker is who has the task, if anyone.
	Worker string
}

func (e *ClaimError) Error() string { return e.Unwrap().Error() }

func (e *ClaimError) Unwrap() error {
	refusal := state.Refuse("task %s is %s, and only a TODO task can be claimed", e.Task, e.State)
	if e.State == state.Todo {
		refusal = state.Refuse("task %s has been claimed by %s", e.Task, e.Worker)
	}
	return refusal.WithHint("find another with 'git deckent list'")
}

// Claim gives a TODO task that has no worker to the named one, or to "w-ID" if
// the name is empty. Of any number of processes one wins, and the others get a
// [ClaimError]. A run has its own task already, and claiming that changes nothing.
func Claim(store *state.Store, id state.TaskID, workerID string) (*state.Task, error) {
	if runID, _ := step.OwnRun(store); runID != "" {
		return (&Worker{Store: store, Task: id}).read()
	}
	return store.UpdateTask(id, func(t *state.Task) error {
		if t.State != state.Todo || t.AssignedWorker != "" {
			return &ClaimError{Task: id, State: t.State, Worker: t.AssignedWorker}
		}
		t.AssignedWorker = cmp.Or(redact.Text(strings.TrimSpace(workerID)), id.Worker())
		return nil
	})
}
