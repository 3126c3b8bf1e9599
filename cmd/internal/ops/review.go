package ops

import (
	"context"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// Review is a task with its work laid out.
type Review struct {
	Task *Task `json:"task"`
	*runner.Review
}

// ReadingOrder gives the ends of the diff for a reader, who is to see the doubtful test edits first.
func (r *Review) ReadingOrder() Ends { return Ends{Base: r.Base, Tree: r.Tree, First: r.ReadFirst} }

// ReviewTask shows a task's work: all of it, and nothing else.
func ReviewTask(ctx context.Context, c *Caller, name string, options ReviewOptions) (*Review, error) {
	r, task, err := c.find(ctx, readers, name)
	if err != nil {
		return nil, err
	}
	work, err := r.Review(ctx, task, options)
	if err != nil {
		return nil, err
	}
	described := c.describe(c.examine(ctx, []*runner.View{work.Task}))
	return &Review{Task: described[0], Review: work}, nil
}

// MarkSeen notes that the user has read a review. Whatever has changed since it was made stays unseen.
func MarkSeen(ctx context.Context, c *Caller, read *Review) error {
	r, err := c.open(ctx, reviewers)
	if err != nil {
		return err
	}
	return r.MarkSeen(ctx, read.Review)
}

// Look names what a review showed, for a caller who has kept only its ids.
type Look struct {
	Tree string
	// Account is the review's [runner.Review.AccountID]. If it is empty, only the tree is compared.
	Account string
}

// reviewIfSame returns the task's review, or nil if that is no longer what was shown.
func (l Look) reviewIfSame(ctx context.Context, r *runner.Runner, task *state.Task) (*runner.Review, error) {
	if !isObjectID(l.Tree) {
		return nil, invalid("tree must be the id that the review gave")
	}
	work, err := r.Review(ctx, task, ReviewOptions{})
	if err != nil || work.Tree != l.Tree || l.Account != "" && l.Account != work.AccountID() {
		return nil, err
	}
	return work, nil
}

// MarkLookSeen is [MarkSeen] by the ids of what was shown. It reports false, and marks nothing, if that has changed.
func MarkLookSeen(ctx context.Context, c *Caller, name string, shown Look) (bool, error) {
	r, task, err := c.find(ctx, reviewers, name)
	if err != nil {
		return false, err
	}
	work, err := shown.reviewIfSame(ctx, r, task)
	if work == nil {
		return false, err
	}
	return true, r.MarkSeen(ctx, work)
}

// ChangeIDs gives each file of a review an id that changes whenever the file's diff does.
func ChangeIDs(ctx context.Context, c *Caller, work *Review) (map[string]string, error) {
	r, err := c.open(ctx, readers)
	if err != nil {
		return nil, err
	}
	return r.Repo.ChangeIDs(ctx, work.Base, work.Tree)
}
