package brain

import (
	"fmt"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/state"
)

// Decide approves or rejects the checkpoint at which the latest sprint waits.
// The sprint's id and the phase, where given, must be that checkpoint's. A
// rejection leaves the sprint paused.
func (b *Brain) Decide(sprintID, phase string, approve bool) (*state.Sprint, error) {
	return b.DecideShown(sprintID, state.Checkpoint{Phase: phase}, approve)
}

// DecideShown is [Brain.Decide] for a checkpoint that the user has seen. A sprint
// can ask twice at one phase, so the time must be that checkpoint's too, where given.
func (b *Brain) DecideShown(sprintID string, shown state.Checkpoint, approve bool) (*state.Sprint, error) {
	if err := b.runner.OutsideRun("checkpoint"); err != nil {
		return nil, err
	}
	sprint, err := b.Latest()
	if sprintID != "" {
		sprint, err = b.Sprint(sprintID)
	}
	decided := false
	if err == nil && sprint != nil {
		sprint, err = b.store.EditSprint(sprint.ID, func(s *state.Sprint) {
			if waiting := s.Undecided(); waiting != nil && !s.Abandoned && isShown(*waiting, shown) {
				decided = true
				waiting.Status = state.CheckpointRejected
				waiting.At = time.Now().UTC()
				if approve {
					waiting.Status = state.CheckpointApproved
				}
			}
		})
	}
	switch {
	case err != nil || decided:
	case !shown.At.IsZero():
		err = state.Refuse("that checkpoint no longer waits").WithHint("look at the sprint again before you decide")
	default:
		err = state.Refuse("no such checkpoint is waiting").Because(state.ErrNotFound).WithHint("see them with 'git deckent checkpoint'")
	}
	return sprint, err
}

func isShown(waiting, shown state.Checkpoint) bool {
	return (shown.Phase == "" || shown.Phase == waiting.Phase) && (shown.At.IsZero() || shown.At.Equal(waiting.At))
}

// AwaitsFix reports whether the next run that a sprint would give one of its tasks is a fix run.
func AwaitsFix(sprint *state.Sprint, task *state.Task) bool {
	return sprint.Settings != nil && nextMove(task, sprint.Settings, time.Now()) == fix
}

// checkpoint reports whether the sprint may go past the phase, and asks the user
// if it has not yet. A rejection is an error.
func (b *Brain) checkpoint(sprint *state.Sprint, phase string) (passed bool, err error) {
	if !slices.Contains(sprint.Settings.HumanCheckpoints, phase) {
		return true, nil
	}
	now, err := b.store.Sprint(sprint.ID)
	if err != nil {
		return false, err
	}
	if now.Unattended {
		return true, nil
	}
	for _, checkpoint := range now.Checkpoints {
		if checkpoint.Phase == phase && checkpoint.Status == state.CheckpointRejected {
			return false, fmt.Errorf("its %s checkpoint was rejected", phase)
		} else if checkpoint.Phase == phase {
			return checkpoint.Status == state.CheckpointApproved, nil
		}
	}
	if phase == "evaluate" {
		b.recordTrees(sprint.ID) // the user may fix a task before they decide
	}
	_, err = b.store.EditSprint(sprint.ID, func(s *state.Sprint) {
		s.Checkpoints = append(s.Checkpoints, state.Checkpoint{Phase: phase, Status: state.CheckpointPending, At: time.Now().UTC()})
	})
	if err == nil {
		b.notifier.Checkpoint(sprint.ID, phase)
	}
	return false, err
}
