package land

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/state"
)

func TestAResolutionWithoutAContainerCostsNoAttempt(t *testing.T) {
	noContainer := state.Run{Attempt: 2, Failure: &state.Failure{Kind: state.FailureExecutor}}
	lostPending := state.Run{Attempt: 2, Failure: &state.Failure{Kind: state.FailureLost}}
	worked := state.Run{Attempt: 2, WorkerStarted: true}
	attemptAfter := func(runs ...state.Run) int {
		task := &state.Task{Brief: state.Brief{Executor: "box"}, Runs: append([]state.Run{{Attempt: 1}}, runs...)}
		markUndone(task, 1)
		return task.LastRun().Attempt
	}
	assert.Equal(t, 1, attemptAfter(noContainer))
	assert.Equal(t, 1, attemptAfter(lostPending, noContainer))
	assert.Equal(t, 2, attemptAfter(noContainer, worked))
	assert.Equal(t, 2, attemptAfter(worked, noContainer))
}
