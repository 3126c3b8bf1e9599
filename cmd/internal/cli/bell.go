package cli

import (
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/state"
)

func (s *session) ringFor(request state.Request) {
	s.bell.Ring(s.stderr, request.ID, s.text("task %s waits for you", request.TaskID))
}

func (s *session) ringForTasks(tasks []*state.Task) {
	for _, task := range tasks {
		for _, request := range task.Pending() {
			s.ringFor(request)
		}
	}
}

func (s *session) ringForSprint(status *brain.Status) {
	s.ringForTasks(status.Tasks)
	sprint := status.Record
	if !sprint.Status.Running() {
		s.bell.Ring(s.stderr, sprint.ID+string(sprint.Status), s.text("%s is %s", sprint.ID, sprint.Status))
	} else if waiting := sprint.Undecided(); waiting != nil && waiting.Status == state.CheckpointPending {
		s.bell.Ring(s.stderr, sprint.ID+waiting.Phase, s.text("%s waits at its %s checkpoint", sprint.ID, waiting.Phase))
	}
}
