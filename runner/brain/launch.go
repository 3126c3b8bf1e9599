package brain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/git-deckent/git-deckent/state"
)

// launchLock is held by the one launch that may be planning.
const launchLock = "launch"

// Launch is how far a sprint that [Brain.Launch] asked for has got.
type Launch struct {
	ID string `json:"id"`
	// Status is "running", "completed" or "failed". A paused sprint counts as
	// failed until it is resumed.
	Status   string  `json:"status"`
	SprintID string  `json:"sprintId,omitempty"`
	Result   *Sprint `json:"result,omitempty"`
	Error    string  `json:"error,omitempty"`
}

// Launch is [Brain.Start] in two steps, for a caller that cannot wait for the
// planning. It refuses with [state.ErrBusy] if a sprint is under way. Otherwise
// the caller must call start, whose outcome [Brain.Launched] tells any process.
func (b *Brain) Launch(options StartOptions) (id string, start func(context.Context), err error) {
	exclusive, err := b.store.TryLock(launchLock, 200*time.Millisecond)
	if errors.Is(err, state.ErrBusy) {
		return "", nil, state.Refuse("a sprint is already starting").Because(state.ErrBusy).WithHint("see it with 'git deckent status'")
	} else if err != nil {
		return "", nil, err
	}
	launch := &state.Launch{ID: b.store.NewLaunchID()}
	var jobLock *state.Lock
	if err = b.checkLaunch(options); err == nil {
		jobLock, err = b.store.TryLock(launch.ID, time.Second)
	}
	if err != nil {
		exclusive.Release()
		return "", nil, err
	}
	release := func() {
		exclusive.Release()
		jobLock.Release()
	}
	if err := b.store.WriteLaunch(launch); err != nil {
		release()
		return "", nil, err
	}
	return launch.ID, func(ctx context.Context) {
		defer release()
		sprint, err := b.Start(ctx, options)
		switch {
		case err == nil:
			launch.SprintID = sprint.ID
		case hintOf(err) != "":
			launch.Problem = err.Error() + "; " + hintOf(err)
		default:
			launch.Problem = err.Error()
		}
		if err := b.store.WriteLaunch(launch); err != nil {
			b.runner.Notice(state.Say("%v", err))
		}
	}, nil
}

// checkLaunch gives at once the refusals that the caller should not have to ask for later.
func (b *Brain) checkLaunch(options StartOptions) error {
	latest, err := b.latestIfIdle()
	if err != nil || options.SprintID == "" {
		return err
	}
	document, settings := b.readPlanInputs(latest)
	return b.requireShownPlan(options.SprintID, latest, document, settings)
}

// Launched tells how far a launch has got, from the records alone.
func (b *Brain) Launched(ctx context.Context, id string) (*Launch, error) {
	if _, err := b.store.Launch(id); err != nil {
		return nil, err
	}
	if b.store.Held(id) {
		return &Launch{ID: id, Status: "running"}, nil
	}
	launch, err := b.store.Launch(id) // it may have ended meanwhile
	if err != nil {
		return nil, err
	}
	result := &Launch{ID: id, Status: "failed", SprintID: launch.SprintID}
	if launch.SprintID == "" {
		result.Error = "Sprint failed: " + cmp.Or(launch.Problem, "the process that was starting it ended; see 'git deckent status'")
		return result, nil
	}
	sprint, err := b.Sprint(launch.SprintID)
	switch {
	case err != nil:
		return nil, err
	case sprint.Status.Running():
		result.Status = "running"
	case sprint.Status == state.SprintComplete && !sprint.Abandoned:
		result.Status = "completed"
		result.Result, err = b.View(ctx, sprint)
	default:
		result.Error = fmt.Sprintf("%s is %s: %s", sprint.ID, sprint.Status, cmp.Or(sprint.Problem, "it was stopped"))
	}
	return result, err
}
