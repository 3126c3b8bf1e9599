package ops

import (
	"context"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// These operations are for a screen that stays open while the work may change.
// Each acts on what the user was shown, or refuses.

// MarkShownSeen is [MarkSeen], and reports whether the work has changed since the review.
func MarkShownSeen(ctx context.Context, c *Caller, shown *Review) (changed bool, err error) {
	if err := MarkSeen(ctx, c, shown); err != nil {
		return false, err
	}
	r, task, err := c.find(ctx, reviewers, string(shown.Task.ID))
	if err != nil {
		return false, err
	}
	now, err := r.Reviewer.Look(ctx, task)
	return err == nil && (now.Tree != shown.Tree || r.View(ctx, task).Unread), err
}

// CommentOnShown is [AddComment] on the lines as a review showed them.
func CommentOnShown(ctx context.Context, c *Caller, shown *Review, file string, line int, text string) (state.Comment, error) {
	r, err := c.open(ctx, reviewers)
	if err != nil {
		return state.Comment{}, err
	}
	return r.CommentOn(ctx, shown.Review, file, line, text)
}

// UnsentComments lists the comments that a reply would send.
func (t *Task) UnsentComments() []state.Comment { return runner.UnsentComments(t.Task) }

// SendShownComments replies with the unsent comments, if they are still those that were shown.
func SendShownComments(ctx context.Context, c *Caller, name string, shown []state.Comment) (*Task, error) {
	if err := onlyTerminal.check(c.role); err != nil {
		return nil, err
	}
	numbers := []int{}
	for _, comment := range shown {
		numbers = append(numbers, comment.ID)
	}
	return SendComments(ctx, c, name, numbers, "", Look{})
}

// LandShown carries out a dry run's plan, unless its tasks, their work, their commits or the branch have changed since.
func LandShown(ctx context.Context, c *Caller, shown *Landing) (*Landing, error) {
	var names []string
	for _, task := range shown.Tasks {
		names = append(names, string(task.ID))
	}
	return Land(ctx, c, names, LandOptions{Shown: shown})
}
