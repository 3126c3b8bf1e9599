package brain

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/git-deckent/git-deckent/state"
)

// errPaused ends a sprint's process without ending the sprint.
var errPaused = errors.New("it was asked to pause")

// Conduct is the body of a sprint's own process. It calls takenOver once the
// record says that the sprint is running.
func (b *Brain) Conduct(ctx context.Context, id string, takenOver func()) error {
	lock, err := b.store.TryLock(state.SprintLock, 2*time.Second)
	if err != nil {
		return fmt.Errorf("another sprint is running: %w", err)
	}
	defer lock.Release()
	sprint, err := b.store.EditSprint(id, func(s *state.Sprint) {
		s.Status, s.Phase, s.Problem = state.SprintActive, state.PhaseExecute, ""
		if s.StartedAt.IsZero() {
			s.StartedAt = time.Now().UTC()
		}
	})
	if err != nil {
		return err
	}
	takenOver()

	runErr := newScheduler(b, sprint).run(ctx)
	_, err = b.store.EditSprint(id, func(s *state.Sprint) {
		if runErr != nil {
			s.Status, s.Problem = state.SprintPaused, runErr.Error()
			return
		}
		s.Status, s.Phase, s.CompletedAt = state.SprintComplete, state.PhaseComplete, time.Now().UTC()
	})
	return err
}
