package review

import (
	"context"

	"github.com/git-deckent/git-deckent/internal/git/ignored"
)

// hidden lists the files that are ignored by a rule which the task's base did not have.
func (r *Reviewer) hidden(ctx context.Context, look *Look) ([]string, error) {
	if look.Snapshot == nil {
		return nil, nil
	}
	return ignored.ByNewRule(ctx, look.Checkout, look.Snapshot.Ignored, look.Base, look.Task.Lineage.Excludes)
}
