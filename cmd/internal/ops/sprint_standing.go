package ops

import (
	"slices"

	"github.com/git-deckent/git-deckent/state"
)

// SprintStanding is where a sprint stands.
type SprintStanding struct {
	Standing Standing `json:"standing"`
	Why      string   `json:"why,omitempty"`
	// Checkpoint is the one at which it waits, if any.
	Checkpoint *Checkpoint `json:"checkpoint,omitempty"`
}

// sprintStandingOf takes those of the sprint's tasks that have been looked at. The rest go by their records.
func (c *Caller) sprintStandingOf(sprint *state.Sprint, looked []*Task) SprintStanding {
	waiting := c.checkpointOf(sprint)
	stands := func(standing Standing, why string) SprintStanding {
		return SprintStanding{Standing: standing, Why: why, Checkpoint: waiting}
	}
	switch {
	case sprint.Abandoned:
		return stands(Stopped, say("abandoned"))
	case sprint.Status == state.SprintPlanning:
		return stands(Waiting, say("planned"))
	case sprint.Status == state.SprintPaused:
		return stands(NeedsYou, say("paused"))
	case waiting != nil:
		return stands(NeedsYou, say("it waits at its %s checkpoint", waiting.Phase))
	case sprint.Status.Running():
		return stands(Working, "")
	case c.allHaveLanded(sprint.TaskIDs, looked):
		return stands(Landed, "")
	case sprint.Combined != nil && sprint.Combined.Problem != "":
		return stands(Failed, say("its tasks do not pass together"))
	case sprint.Metrics != nil && sprint.Metrics.CompletedTasks < sprint.Metrics.TotalTasks:
		return stands(Failed, say("%d of %d task(s) passed", sprint.Metrics.CompletedTasks, sprint.Metrics.TotalTasks))
	}
	return stands(Passed, "")
}

func (c *Caller) allHaveLanded(ids []state.TaskID, looked []*Task) bool {
	for _, id := range ids {
		if i := slices.IndexFunc(looked, func(task *Task) bool { return task.ID == id }); i >= 0 {
			if looked[i].Standing != Landed {
				return false
			}
			continue
		}
		record, err := c.runner().Store.Task(id)
		if err != nil || !landedByRecord(record) {
			return false
		}
	}
	return len(ids) > 0
}
