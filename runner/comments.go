package runner

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/internal/badbytes"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/verdict"
	"github.com/git-deckent/git-deckent/runner/prompt"
	"github.com/git-deckent/git-deckent/state"
)

const maxCommentSize = 64 << 10

// Comment notes a remark on a line of a task's work, or with line 0 on a whole
// file, for [Runner.ReplyComments] to send. The task may be running.
func (r *Runner) Comment(ctx context.Context, id state.TaskID, file string, line int, text string) (state.Comment, error) {
	return r.addComment(ctx, id, nil, file, line, text)
}

// CommentOn is [Runner.Comment] on the work as a review showed it, whatever has changed since.
func (r *Runner) CommentOn(ctx context.Context, read *Review, file string, line int, text string) (state.Comment, error) {
	if read.Report == nil {
		return r.Comment(ctx, read.Task.ID, file, line, text)
	}
	shown := &review.Look{Task: read.Task.Task, Base: read.Base, Tree: read.Tree}
	return r.addComment(ctx, read.Task.ID, shown, file, line, text)
}

// addComment looks at the work as it is now, unless it is given a look.
func (r *Runner) addComment(ctx context.Context, id state.TaskID, look *review.Look, file string, line int, text string) (state.Comment, error) {
	comment := state.Comment{Path: path.Clean(file), Line: line, Text: strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))}
	switch {
	case comment.Text == "":
		return comment, state.Refuse("the comment is empty").WithHint("say what should change there")
	case len(comment.Text) > maxCommentSize:
		return comment, state.Refuse("the comment is longer than 64 KiB").WithHint("put the bulk in a file, and name that file in the comment")
	}
	task, err := r.Task(ctx, id)
	if err != nil {
		return comment, err
	}
	if inside, ok := strings.CutPrefix(comment.Path, task.Dir()+"/"); ok && filepath.IsAbs(file) {
		comment.Path = inside
	}
	if look == nil {
		look, err = r.Reviewer.Look(ctx, task)
		if err != nil {
			return comment, err
		}
	}
	comment.Excerpt, err = r.Reviewer.Excerpt(ctx, look, comment.Path, line)
	if err != nil {
		return comment, err
	}
	comment.Path = badbytes.Spell(comment.Path) // the record is JSON
	_, err = r.Store.EditTask(id, func(t *state.Task) {
		t.LastComment++
		comment.ID = t.LastComment
		t.Comments = append(t.Comments, comment)
	})
	return comment, err
}

// Comments lists a task's comments, oldest first. One whose run never reached
// the agent's model counts as not sent.
func (r *Runner) Comments(ctx context.Context, id state.TaskID) ([]state.Comment, error) {
	task, err := r.Task(ctx, id)
	if err != nil {
		return nil, err
	}
	return commentsOf(task), nil
}

func commentsOf(task *state.Task) []state.Comment {
	comments := slices.Clone(task.Comments)
	for i, comment := range comments {
		if slices.ContainsFunc(task.Runs, func(run state.Run) bool { return run.ID == comment.RunID && neverReachedModel(run) }) {
			comments[i].SentAt = time.Time{}
			comments[i].RunID = ""
		}
	}
	return state.OrEmpty(comments)
}

// UnsentComments lists those that [Runner.ReplyComments] would send.
func UnsentComments(task *state.Task) []state.Comment {
	return slices.DeleteFunc(commentsOf(task), func(c state.Comment) bool { return !c.SentAt.IsZero() || c.Fixed })
}

// RemoveComment forgets one comment. Its number is not used again. Removing a
// reviewer's finding dismisses it, so that it no longer lowers the verdict.
func (r *Runner) RemoveComment(_ context.Context, id state.TaskID, number int) error {
	_, err := r.Store.UpdateTask(id, func(t *state.Task) error {
		i := slices.IndexFunc(t.Comments, func(c state.Comment) bool { return c.ID == number })
		if i < 0 {
			return state.Refuse("task %s has no comment %d", id, number).Because(state.ErrNotFound).
				WithHint("list them with 'git deckent comment %s'", id)
		}
		if finding := t.Comments[i]; finding.Author != "" && !finding.Fixed {
			if err := r.OutsideRun("comment --dismiss"); err != nil {
				return err
			}
			t.Dismissed = append(t.Dismissed, finding)
		}
		t.Comments = slices.Delete(t.Comments, i, i+1)
		verdict.ApplyBlockers(t)
		return nil
	})
	return err
}

// ReplyComments is [Runner.Reply] with the comments that have not been sent,
// each with its lines, and then the text, which may be empty.
func (r *Runner) ReplyComments(ctx context.Context, id state.TaskID, text string, options RunOptions) (*state.Task, error) {
	return r.ReplyShownComments(ctx, id, nil, text, options)
}

// ReplyShownComments is [Runner.ReplyComments], but refuses unless the unsent comments
// are the numbered ones. With nil it sends whichever there are.
func (r *Runner) ReplyShownComments(ctx context.Context, id state.TaskID, numbers []int, text string, options RunOptions) (*state.Task, error) {
	var sending []state.Comment
	var job *state.Job
	_, err := r.sendReply(ctx, id, options, func(task *state.Task) (*state.Job, error) {
		sending = UnsentComments(task)
		isNumbered := func(comment state.Comment, number int) bool { return comment.ID == number }
		if numbers != nil && !slices.EqualFunc(sending, slices.Sorted(slices.Values(numbers)), isNumbered) {
			return nil, state.Refuse("nothing was sent: the comments on task %s have changed since they were shown", id).WithHint("look at them again")
		}
		if len(sending) == 0 {
			return nil, state.Refuse("task %s has no comment to send", id).WithHint("add one with 'git deckent comment %s FILE:LINE TEXT'", id)
		}
		job = &state.Job{Prompt: prompt.Comments(sending, text), Reply: text}
		if len(job.Prompt) > MaxPrompt {
			return nil, state.Refuse("the comments and the text come to more than %d MiB", MaxPrompt>>20).
				WithHint("shorten the text, or remove some of the comments that 'git deckent comment %s' lists", id)
		}
		return job, nil
	})
	if err != nil {
		return nil, err
	}
	return r.markSent(id, sending, job.RunID)
}

func (r *Runner) markSent(id state.TaskID, sent []state.Comment, runID string) (*state.Task, error) {
	return r.Store.EditTask(id, func(t *state.Task) {
		for i, comment := range t.Comments {
			if slices.ContainsFunc(sent, func(c state.Comment) bool { return c.ID == comment.ID }) {
				t.Comments[i].SentAt = time.Now().UTC()
				t.Comments[i].RunID = runID
			}
		}
	})
}
