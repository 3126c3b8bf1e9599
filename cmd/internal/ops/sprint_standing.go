package ops

import (
	"cmp"
	"slices"

	"github.com/git-deckent/git-deckent/runner"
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
	}
	switch handedOn := c.standingIfHandedOn(sprint.TaskIDs, looked); {
	case handedOn != "":
		return stands(handedOn, "")
	case sprint.Combined != nil && sprint.Combined.Problem != "":
		return stands(Failed, say("its tasks do not pass together"))
	case sprint.Metrics != nil && sprint.Metrics.CompletedTasks < sprint.Metrics.TotalTasks:
		return stands(Failed, say("%d of %d task(s) passed", sprint.Metrics.CompletedTasks, sprint.Metrics.TotalTasks))
	}
	return stands(Passed, "")
}

// standingIfHandedOn is Landed if all of the tasks have landed, and Published if the rest are published. Otherwise it is empty.
func (c *Caller) standingIfHandedOn(ids []state.TaskID, looked []*Task) (standing Standing) {
	branches := c.readBranches()
	for _, id := range ids {
		var task taskFacts
		if i := slices.IndexFunc(looked, func(task *Task) bool { return task.ID == id }); i >= 0 {
			task = looked[i].facts
		} else if record, err := c.runner().Store.Task(id); err == nil {
			task.finding = finding{View: runner.Recorded(record), publishing: branches.recorded(record)}
		} else {
			return ""
		}
		switch own, _ := standingOf(task); {
		case own == Landed:
			standing = cmp.Or(standing, Landed)
		case isPublished(task) && own != Closed:
			standing = Published
		default:
			return ""
		}
	}
	return standing
}
