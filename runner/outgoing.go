package runner

import (
	"context"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/runner/internal/concern"
	"github.com/git-deckent/git-deckent/runner/internal/message"
	"github.com/git-deckent/git-deckent/runner/internal/words"
	"github.com/git-deckent/git-deckent/state"
)

// Redacted returns a text that may leave the machine: it has no credential, and no control character but the newline.
func Redacted(text string) string { return message.Redacted(message.Plain(text)) }

// CredentialsIn finds each value that looks like a credential and that one of the commits adds,
// even if a later one removes it. A concern's text says where it is.
func (r *Runner) CredentialsIn(ctx context.Context, commits []gitops.Commit) ([]state.Concern, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	commits, err := words.WithBodies(ctx, r.Repo, commits)
	if err != nil {
		return nil, err
	}
	return concern.Outgoing(ctx, objects.Store{CommonDir: r.Repo.CommonDir}, commits)
}
