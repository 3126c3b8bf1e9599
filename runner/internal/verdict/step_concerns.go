package verdict

import (
	"context"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner/internal/concern"
	"github.com/git-deckent/git-deckent/runner/internal/judging"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// ConcernsOfStep lists the concerns about the change from one tree to another.
func ConcernsOfStep(ctx context.Context, repo *gitops.Repo, settings *config.Config, from, to string) ([]state.Concern, error) {
	read, err := judging.Read(ctx, repo, settings, from, to)
	if err != nil {
		return nil, err
	}
	return concern.Shortlist(concern.Find(read)), nil
}
