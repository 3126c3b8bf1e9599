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

// MarkTreeSeen is [MarkSeen] for a caller who has only the id of the tree that
// it showed. It reports false if the work is another tree by now.
func MarkTreeSeen(ctx context.Context, c *Caller, name, tree string) (bool, error) {
	r, task, err := c.find(ctx, reviewers, name)
	if err != nil {
		return false, err
	}
	if !isObjectID(tree) {
		return false, invalid("tree must be the id that the review gave")
	}
	work, err := r.Review(ctx, task, ReviewOptions{})
	if err != nil || work.Tree != tree {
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

// ListComments lists a task's comments, oldest first.
func ListComments(ctx context.Context, c *Caller, name string) ([]state.Comment, error) {
	r, task, err := c.find(ctx, readers, name)
	if err != nil {
		return nil, err
	}
	return r.Comments(ctx, task.ID)
}

// AddComment notes a remark on a line of a task's work, or with line 0 on a whole file.
func AddComment(ctx context.Context, c *Caller, name, file string, line int, text string) (state.Comment, error) {
	r, task, err := c.find(ctx, reviewers, name)
	if err != nil {
		return state.Comment{}, err
	}
	comment, err := r.Comment(ctx, task.ID, file, line, text)
	return comment, refusalIsInvalid(err)
}

// RemoveComment forgets one comment.
func RemoveComment(ctx context.Context, c *Caller, name string, number int) error {
	r, task, err := c.find(ctx, reviewers, name)
	if err != nil {
		return err
	}
	return r.RemoveComment(ctx, task.ID, number)
}
