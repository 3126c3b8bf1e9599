package brain

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/internal/ownfiles"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
	"github.com/git-deckent/git-deckent/worktree"
)

// resolve finds the sprint's baseline, and warns if it lacks the last sprint's work.
func (b *Brain) resolve(ctx context.Context, settings *config.Config, options StartOptions, warned *warnings) (*worktree.Start, func(), error) {
	origin := runner.Origin{Base: options.Base, Target: options.Target, WithChanges: options.WithChanges}
	if _, isSprint := state.SprintNumber(options.Base); isSprint {
		earlier, err := b.store.Sprint(options.Base)
		if err != nil {
			return nil, nil, err
		}
		tasks, err := b.store.Tasks(earlier.TaskIDs)
		if err != nil {
			return nil, nil, err
		}
		for _, task := range passing(tasks) {
			origin.After = append(origin.After, task.ID)
		}
		origin.Base = ""
		if len(origin.After) == 0 {
			return nil, nil, state.Refuse("no task of %s has passed, so there is nothing to build on", earlier.ID).WithHint("leave out --base")
		}
	} else if id, count := b.unlanded(ctx); count > 0 {
		warned.give(state.Say("the work of %d task(s) of %s has not landed, so this sprint starts without it; --base %[2]s would build on it", count, id))
	}
	return b.runner.Resolve(ctx, settings, origin)
}

// LeftOut is the work that a sprint would start without, unless it is told otherwise.
type LeftOut struct {
	// Uncommitted counts the changes in the user's checkout.
	Uncommitted int `json:"uncommitted"`
	// Unlanded counts the passing tasks of SprintID, the last sprint that ran, whose work has not landed.
	Unlanded int    `json:"unlanded"`
	SprintID string `json:"sprintId,omitempty"`
}

// LeftOut changes nothing. It only serves to warn, so what cannot be read counts as none.
func (b *Brain) LeftOut(ctx context.Context) *LeftOut {
	left := new(LeftOut)
	left.SprintID, left.Unlanded = b.unlanded(ctx)
	if home, err := b.runner.HomeCheckout(); err == nil {
		changes, _ := ownfiles.UserChanges(ctx, home)
		left.Uncommitted = len(changes)
	}
	return left
}

// unlanded finds the last sprint that ran, and counts its passing tasks whose work has not landed.
func (b *Brain) unlanded(ctx context.Context) (sprintID string, count int) {
	ids, _ := b.store.SprintIDs()
	for _, id := range slices.Backward(ids) {
		sprint, err := b.store.Sprint(id)
		if err != nil || sprint.StartedAt.IsZero() {
			continue
		}
		tasks, _ := b.store.Tasks(sprint.TaskIDs)
		unlanded := slices.DeleteFunc(passing(tasks), func(task *state.Task) bool {
			landed, _ := b.runner.Reviewer.Landed(ctx, review.SavedLook(task))
			return landed || task.State == state.Cleaned
		})
		return id, len(unlanded)
	}
	return "", 0
}
