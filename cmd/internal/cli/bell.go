package cli

import (
	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
	"github.com/git-deckent/git-deckent/state"
)

func ringForRequest(out *printer, request state.Request) {
	out.bell.Ring(out.stderr, request.ID, out.text("task %s waits for you", request.TaskID))
}

func ringForTasks(out *printer, tasks []*ops.Task) {
	for _, task := range tasks {
		for _, request := range task.Pending() {
			ringForRequest(out, request)
		}
	}
}

// ringer rings for what waits, and when a sprint that was seen running, or is named here, no longer works.
func ringer(out *printer, watchedSprint string) func(*ops.Status) {
	return func(now *ops.Status) {
		ringForTasks(out, now.LiveTasks)
		sprint := now.Record
		if sprint != nil && sprint.Status.Running() {
			watchedSprint = sprint.ID
		}
		if sprint != nil && sprint.ID == watchedSprint && sprint.Standing != ops.Working {
			colorless := show.Style{Words: out.errStyle().Words}
			text := sprint.ID + " " + string(show.StandingAndWhy(colorless, sprint.Standing, sprint.Why))
			out.bell.Ring(out.stderr, text, text)
		}
	}
}
