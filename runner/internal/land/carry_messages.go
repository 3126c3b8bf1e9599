package land

import (
	"context"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/inert"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/message"
	"github.com/git-deckent/git-deckent/runner/internal/words"
	"github.com/git-deckent/git-deckent/state"
)

// unfitMessage says why the messages of the worker's commits may not land, or returns nil.
// wentBack is true if they are from before the task was stacked.
func (p Planner) unfitMessage(ctx context.Context, look *review.Look, commits []gitops.Commit, wentBack bool) (*state.Message, error) {
	id := look.Task.ID
	commits, err := words.WithBodies(ctx, p.Finder.Repo, commits)
	if err != nil {
		return nil, err
	}
	for _, commit := range commits {
		switch text := commit.Subject + "\n\n" + commit.Body; {
		case message.HasControls(text):
			return new(state.Say("task %s lands as one commit, because the message of %.10s has control characters", id, commit.ID)), nil
		case message.NamesOtherTask(text, id):
			return new(state.Say("task %s lands as one commit, because the message of %.10s has another task's trailer", id, commit.ID)), nil
		case p.ForPull && inert.Text(text) != text:
			return new(state.Say("task %s lands as one commit, because the message of %.10s would mention someone or close an issue", id, commit.ID)), nil
		}
	}
	// A resolution may have dissolved these commits, and then no review can show them.
	if wentBack && words.AnyUnread(look.Task, words.OfCommits(id, commits)...) {
		return new(state.Say("task %s lands as one commit, because you have not read its commits from before it was stacked", id)), nil
	}
	return nil, nil
}
