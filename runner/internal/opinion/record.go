package opinion

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// record stores the opinion, and its findings as comments.
func (r Round) record(ctx context.Context, opinion state.Opinion, findings []finding) error {
	reviewer := &review.Reviewer{Repo: r.Repo, Store: r.Store}
	var comments []state.Comment
	for _, found := range findings {
		comment := state.Comment{
			Path: found.Path, Line: found.line(), Text: found.Text, Author: opinion.Reviewer, Severity: found.Severity, Tree: r.Work.Tree,
		}
		// A finding about a place that does not exist still counts.
		comment.Excerpt, _ = reviewer.Excerpt(ctx, r.Look, comment.Path, comment.Line)
		comments = append(comments, comment)
	}
	if opinion.Problem == "" {
		if err := reviewer.Keep(ctx, r.Work, "reviewed"); err != nil {
			return err
		}
	}
	task, err := r.Store.EditTask(r.Work.Task, func(t *state.Task) {
		t.Opinions = append(t.Opinions, opinion)
		if opinion.Problem == "" {
			addFindings(t, comments, r.Work.Tree)
		}
	})
	if err == nil {
		r.Look.Task = task
	}
	return err
}

// addFindings closes the blockers that were about other work, and are not raised again.
// One about this very tree stays, or asking again until the answer suits would raise a verdict.
func addFindings(task *state.Task, findings []state.Comment, tree string) {
	for i, old := range task.Comments {
		if old.Severity == state.SeverityBlocker && old.Tree != tree {
			task.Comments[i].Fixed = true
		}
	}
	for _, found := range findings {
		same := func(old state.Comment) bool {
			return old.Author != "" && old.Path == found.Path && old.Text == found.Text
		}
		i := slices.IndexFunc(task.Comments, func(old state.Comment) bool { return same(old) && old.Severity == found.Severity })
		switch {
		case slices.ContainsFunc(task.Dismissed, same):
		case i < 0:
			task.LastComment++
			found.ID = task.LastComment
			task.Comments = append(task.Comments, found)
		case task.Comments[i].Fixed:
			found.ID = task.Comments[i].ID
			task.Comments[i] = found // and it is to be sent again
		}
	}
}
