package ops

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

func TestSprintToLandIsTheLastWithWork(t *testing.T) {
	record := func(id string, status state.SprintStatus) *SprintRecord {
		return &SprintRecord{Sprint: &state.Sprint{ID: id, Status: status}}
	}
	tasks := func(standing Standing) []*Task {
		task := &Task{View: &runner.View{Task: &state.Task{Status: state.StatusDone}}, Standing: standing}
		task.Lineage.Saved.Snapshot = "snapshot"
		task.Size.Files = 1
		task.facts.View = task.View
		return []*Task{task}
	}
	status := &Status{Record: record("sprint-003", state.SprintActive), SprintTasks: tasks(Passed), Earlier: []*EarlierSprint{
		{SprintRecord: record("sprint-002", state.SprintComplete), Tasks: tasks(Landed)},
		{SprintRecord: record("sprint-001", state.SprintComplete), Tasks: tasks(Passed)},
	}}
	id, _ := status.SprintToLand()
	assert.Equal(t, "sprint-001", id)

	status.Record.Status = state.SprintComplete
	id, _ = status.SprintToLand()
	assert.Equal(t, "sprint-003", id)

	id, _ = new(Status).SprintToLand()
	assert.Empty(t, id)
}
