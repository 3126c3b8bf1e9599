package ops

import (
	"context"

	"github.com/git-deckent/git-deckent/internal/pulls"
)

type (
	// PullOptions says how tasks are to be published.
	PullOptions = pulls.Options
	// Publication is what publishing did, or would do.
	Publication = pulls.Result
	// PullOutcome is what became of one pull request.
	PullOutcome = pulls.Outcome
)

// Publish pushes tasks, or a sprint's passing ones, and opens or updates their pull requests.
// One that fails does not stop the others, and its outcome has the error.
func Publish(ctx context.Context, c *Caller, names []string, options PullOptions) (*Publication, error) {
	r, err := c.open(ctx, onlyTerminal)
	if err != nil {
		return nil, err
	}
	return pulls.Publish(ctx, r, names, options)
}
