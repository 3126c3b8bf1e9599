package brain

import (
	"slices"

	"github.com/git-deckent/git-deckent/runner/internal/wording"
	"github.com/git-deckent/git-deckent/state"
)

// WhyResume says what [Brain.Resume] would do for the latest sprint, which has no process.
// It is empty if resuming would change nothing. It takes the sprint's stored record, and all of its tasks.
func WhyResume(sprint *state.Sprint, tasks []*state.Task) string {
	const named = 5
	if sprint.Settings == nil || sprint.Abandoned || sprint.Status.Running() {
		return ""
	}
	ready := readyToRun(sprint, tasks)
	switch {
	case sprint.Status != state.SprintComplete:
		return state.Say("it has not ended").String()
	case len(ready) > 0:
		return state.Say("it would try to run %s", wording.SomeOf(ready, named)).String()
	case sprint.Metrics == nil || len(sprint.Failures) > 0:
		return state.Say("it would repeat a last step that failed").String()
	case currentMetrics(sprint, tasks).CompletedTasks != sprint.Metrics.CompletedTasks:
		return state.Say("a verdict has changed, so it would check the passing tasks together again").String()
	}
	return ""
}

// readyToRun lists the tasks that are due a run, and that no failed or blocked task holds back.
// Only a try can tell whether dependencies that conflicted merge now, so their task is among them.
func readyToRun(sprint *state.Sprint, tasks []*state.Task) (ready []string) {
	now := present{sprint: sprint, tasks: tasks}
	holdsBack := func(id state.TaskID) bool {
		other := now.task(id)
		return other != nil && !other.Passed() && !other.State.Active()
	}
	for _, task := range tasks {
		isHeldBack := len(task.Runs) == 0 && slices.ContainsFunc(task.Dependencies, holdsBack)
		if !isHeldBack && mayRunAgain(*task, sprint.Settings) {
			ready = append(ready, string(task.ID))
		}
	}
	return ready
}
