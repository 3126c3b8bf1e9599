package ops

import (
	"context"
	"errors"

	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/state"
)

// findLatest finds the latest sprint, and refuses if the caller means another.
func (c *Caller) findLatest(ctx context.Context, needed access, id string) (*brain.Brain, *state.Sprint, error) {
	b, meant, err := c.findSprint(ctx, needed, id)
	if err != nil {
		return nil, nil, err
	}
	latest, err := b.Latest()
	if err == nil && (latest == nil || latest.ID != meant.ID) {
		return nil, nil, state.Refuse("%s is not the latest sprint", meant.ID).WithHint("see the latest with 'git deckent status'")
	}
	return b, meant, err
}

// openForLatest is findLatest for a step that has a refusal of its own for when there is no sprint.
func (c *Caller) openForLatest(ctx context.Context, needed access, id string) (*brain.Brain, error) {
	if id == "" {
		return c.openBrain(ctx, needed)
	}
	b, _, err := c.findLatest(ctx, needed, id)
	return b, err
}

// ConfirmPlan confirms the drafts of the plan that waits. No id stands for the latest sprint.
func ConfirmPlan(ctx context.Context, c *Caller, id string) (*Sprint, error) {
	b, err := c.openForLatest(ctx, accessTo[ActionConfirm], id)
	if err != nil {
		return nil, err
	}
	view, err := b.Confirm(ctx)
	return c.describeSprint(ctx, view, err)
}

// PauseSprint lets the running workers finish, and starts no more.
func PauseSprint(ctx context.Context, c *Caller, id string) error {
	b, sprint, err := c.findLatest(ctx, accessTo[ActionPause], id)
	if err != nil {
		return err
	}
	if !sprint.Status.Running() {
		return state.Refuse("%s is not running", sprint.ID).Because(ErrNotRunning)
	}
	return b.Pause(sprint.ID)
}

// ResumeSprint returns the running sprint, or revives one that is paused. It can make the sprint unattended.
func ResumeSprint(ctx context.Context, c *Caller, id string, unattended bool) (*SprintRecord, error) {
	b, err := c.openForLatest(ctx, accessTo[ActionResume], id)
	if err != nil {
		return nil, err
	}
	if c.role == Terminal && id == "" { // the others name the plan, with ResumeInsteadOfPlan
		if err := b.DropPlanToResume(ctx); err != nil {
			return nil, err
		}
	}
	sprint, err := b.Latest()
	if err != nil {
		return nil, err
	}
	if err := c.checkMayResume(sprint, unattended); err != nil {
		return nil, err
	}
	if unattended {
		sprint, err = b.ResumeUnattended(ctx)
	} else {
		sprint, err = b.Resume(ctx)
	}
	if err != nil {
		return nil, err
	}
	return c.recordOf(sprint), nil
}

// ResumeInsteadOfPlan drops the plan that waits, which the caller has seen, and resumes the sprint before it.
func ResumeInsteadOfPlan(ctx context.Context, c *Caller, id, planID string, unattended bool) (*SprintRecord, error) {
	b, sprint, err := c.findSprint(ctx, accessTo[ActionResume], id)
	if err != nil {
		return nil, err
	}
	// Whatever would refuse the sprint must do so while the plan is still there.
	if err := c.checkMayResume(sprint, unattended); err != nil {
		return nil, err
	}
	if resumable := b.Resumable(); resumable == nil || resumable.SprintID != sprint.ID || resumable.WhyResume == "" {
		return nil, state.Refuse("%s has nothing to resume, so the plan is kept", sprint.ID)
	}
	if err := b.DropShownPlan(ctx, planID); err != nil {
		return nil, err
	}
	return ResumeSprint(ctx, c, sprint.ID, unattended)
}

// checkMayResume is needed because reviving a sprint that approves all also approves whatever its workers will ask.
func (c *Caller) checkMayResume(sprint *state.Sprint, unattended bool) error {
	if sprint != nil && !unattended {
		return c.checkPermissions(sprint.Permissions)
	}
	return c.checkPermissions(state.Permissions{Unattended: unattended})
}

// AbandonSprint gives up the running or paused sprint, and keeps its work so far. No id stands for the latest.
func AbandonSprint(ctx context.Context, c *Caller, id string) (*SprintRecord, error) {
	b, err := c.openForLatest(ctx, accessTo[ActionAbandon], id)
	if err != nil {
		return nil, err
	}
	sprint, err := b.Abandon(ctx)
	if id != "" && errors.Is(err, state.ErrNotFound) {
		return nil, state.Refuse("%s is neither running nor paused", id).WithHint("see it with 'git deckent status'")
	} else if err != nil {
		return nil, err
	}
	return c.recordOf(sprint), nil
}

// TidySprint removes the file locks and heartbeats of tasks that are not running.
func TidySprint(ctx context.Context, c *Caller, options TidyOptions) (*Tidied, error) {
	b, err := c.openBrain(ctx, starters)
	if err != nil {
		return nil, err
	}
	return b.Cleanup(options)
}
