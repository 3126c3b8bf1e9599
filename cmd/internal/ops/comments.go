package ops

import (
	"context"
	"errors"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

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

// CommentOnDiff is [AddComment] on the lines as a diff showed them, whatever has changed since.
// Only a deleted file is quoted from the diff's base, which is the task's unless it is given.
func CommentOnDiff(ctx context.Context, c *Caller, name string, shown Ends, file string, line int, text string) (state.Comment, error) {
	r, task, err := c.find(ctx, reviewers, name)
	if err != nil {
		return state.Comment{}, err
	}
	if shown.Base == "" {
		look, err := r.Reviewer.Look(ctx, task)
		if err != nil {
			return state.Comment{}, err
		}
		shown.Base = look.Base
	}
	if err := shown.check(); err != nil {
		return state.Comment{}, err
	}
	diff := &runner.Review{Task: runner.Recorded(task), Report: &review.Report{Base: shown.Base, Tree: shown.Tree}}
	comment, err := r.CommentOn(ctx, diff, file, line, text)
	if errors.As(err, new(*gitops.Error)) {
		return comment, endsAreGone(err)
	}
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

// SendComments replies with a text and the unsent comments, if those are still the numbered ones.
// That counts as a look at the work, if the work is still as shown. A refusal changes nothing.
func SendComments(ctx context.Context, c *Caller, name string, numbers []int, text string, shown Look) (*Task, error) {
	r, task, err := c.find(ctx, reviewers, name)
	if err != nil {
		return nil, err
	}
	var read *runner.Review
	if shown != (Look{}) {
		// It is taken before the reply, or it could hold the agent's answer.
		read, err = shown.reviewIfSame(ctx, r, task)
		if err != nil {
			return nil, err
		}
	}
	running, err := Reply(ctx, c, string(task.ID), Message{Text: text, Comments: true, Shown: state.OrEmpty(numbers)}, RunOptions{})
	if err != nil || read == nil {
		return running, err
	}
	if err := r.MarkSeen(ctx, read); err != nil {
		r.Notice(state.Say("the comments were sent, but no look was recorded: %v", err))
	}
	return running, nil
}
