package ops

import (
	"context"

	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/state"
)

// checkpointOf returns the checkpoint at which a sprint waits, with the tasks that it is about, or else nil.
func (c *Caller) checkpointOf(sprint *state.Sprint) *Checkpoint {
	waiting := waitingCheckpoint(sprint)
	if waiting == nil || waiting.Phase != "fix" {
		return waiting
	}
	tasks, _ := c.runner().Store.Tasks(sprint.TaskIDs) // whatever lists a damaged task says what is wrong with it
	for _, task := range tasks {
		if brain.AwaitsFix(sprint, task) {
			waiting.TaskIDs = append(waiting.TaskIDs, task.ID)
		}
	}
	return waiting
}

// DecideCheckpoint approves or rejects the checkpoint at which a sprint waits. The
// sprint's id, and the phase and the time that were shown, must be that checkpoint's where given.
func DecideCheckpoint(ctx context.Context, c *Caller, id string, shown state.Checkpoint, approve bool) (*SprintRecord, error) {
	b, err := c.openForLatest(ctx, deciders, id)
	if err != nil {
		return nil, err
	}
	sprint, err := b.DecideShown(id, shown, approve)
	if err != nil {
		return nil, err
	}
	return c.recordOf(sprint), nil
}
