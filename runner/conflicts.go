package runner

import (
	"context"

	"github.com/git-deckent/git-deckent/review"
)

// Conflicts predicts which live tasks would collide with each other or with
// their targets. Running tasks and uncommitted work count, and nothing changes.
func (r *Runner) Conflicts(ctx context.Context) ([]review.Conflict, error) {
	return r.Reviewer.Conflicts(ctx)
}
