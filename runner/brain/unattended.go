package brain

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// ResumeUnattended is [Brain.Resume] for a sprint that is to wait for nobody from now on.
// Its workers that are running are stopped, and go on in the sandbox.
func (b *Brain) ResumeUnattended(ctx context.Context) (*state.Sprint, error) {
	if err := b.runner.OutsideRun("--unattended"); err != nil {
		return nil, err
	}
	sprint, err := b.Latest()
	if err != nil {
		return nil, err
	}
	if sprint == nil || sprint.Settings == nil || sprint.Abandoned {
		return nil, errNoSprint
	}
	tasks, err := b.store.Tasks(sprint.TaskIDs)
	if err == nil {
		err = b.checkPermissions(tasks, state.Permissions{Unattended: true})
	}
	if err != nil {
		return nil, err
	}
	sprint, err = b.store.EditSprint(sprint.ID, func(s *state.Sprint) {
		s.Unattended = true
		s.Checkpoints = slices.DeleteFunc(s.Checkpoints, func(c state.Checkpoint) bool { return c.Status == state.CheckpointPending })
	})
	if err != nil {
		return nil, err
	}
	b.tellWhatToExpect(sprint)
	return b.Resume(ctx)
}

// tellWhatToExpect gives the notices for a user who is about to leave the sprint to itself.
func (b *Brain) tellWhatToExpect(sprint *state.Sprint) {
	tasks, _ := b.store.Tasks(sprint.TaskIDs) // whatever lists a damaged task says what is wrong with it
	b.tellOfExecutors(sprint, tasks)
	b.tellOfWaiting(sprint, tasks)
}

// tellOfWaiting says so if the sprint may wait for the user, or will not wait where they have asked it to.
func (b *Brain) tellOfWaiting(sprint *state.Sprint, tasks []*state.Task) {
	if sprint.Unattended {
		if len(sprint.Settings.HumanCheckpoints) > 0 {
			b.runner.Notice(state.Say("this sprint is unattended, so it does not wait at your human_checkpoints"))
		}
		return
	}
	mayAsk := slices.ContainsFunc(tasks, func(task *state.Task) bool {
		agent, err := runner.AgentFor(sprint.Settings, task.Agent, task.Executor)
		return err == nil && sprint.Settings.Agents[agent].Protocol != "command"
	})
	if mayAsk && !sprint.AutoApprove {
		b.runner.Notice(state.Say("workers may stop to ask you; before you leave, 'git deckent start --resume --unattended' moves them into a sandbox, where nothing waits"))
	}
}
