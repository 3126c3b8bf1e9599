package brain

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner"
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
	} else {
		b.warnOfUnlanded(ctx, warned)
	}
	return b.runner.Resolve(ctx, settings, origin)
}

func (b *Brain) warnOfUnlanded(ctx context.Context, warned *warnings) {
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
		if len(unlanded) > 0 {
			warned.give(state.Say("the work of %d task(s) of %s has not landed, so this sprint starts without it; --base %[2]s would build on it", len(unlanded), id))
		}
		return
	}
}
