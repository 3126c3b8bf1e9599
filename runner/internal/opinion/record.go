package opinion

import (
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// record stores the opinion, and its findings as comments.
func (r Round) record(ctx context.Context, opinion state.Opinion, findings []finding, change change) error {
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
			closeBlockers(t, r.Work.Tree, change)
			addFindings(t, comments)
		}
	})
	if err == nil {
		r.Look.Task = task
	}
	return err
}

// reopenBlockers is for work that has come back to a tree in which blockers were found.
func (r Round) reopenBlockers() error {
	isBack := func(c state.Comment) bool { return c.Fixed && c.Tree == r.Work.Tree }
	if !slices.ContainsFunc(r.Look.Task.Comments, isBack) {
		return nil
	}
	task, err := r.Store.EditTask(r.Work.Task, func(t *state.Task) {
		for i, comment := range t.Comments {
			t.Comments[i].Fixed = comment.Fixed && !isBack(comment)
		}
	})
	if err == nil {
		r.Look.Task = task
	}
	return err
}

// closeBlockers closes those that were about other work. One about this very work stays,
// or asking again until the answer suits would raise a verdict.
func closeBlockers(task *state.Task, tree string, change change) {
	for i, old := range task.Comments {
		switch {
		case old.Severity != state.SeverityBlocker, old.Fixed:
		case change.none:
			task.Comments[i].Tree = tree
		case old.Tree != tree:
			task.Comments[i].Fixed = true
		}
	}
}

// addFindings makes a comment of each finding, unless it repeats one. An earlier finding stands for one new one at most.
func addFindings(task *state.Task, findings []state.Comment) {
	used := map[int]bool{}
	repeated := func(earlier []state.Comment, found state.Comment) int {
		i := slices.IndexFunc(earlier, func(old state.Comment) bool { return !used[old.ID] && isRepeat(old, found) })
		if i >= 0 {
			used[earlier[i].ID] = true
		}
		return i
	}
	for _, found := range findings {
		if repeated(task.Dismissed, found) >= 0 {
			continue
		}
		switch i := repeated(task.Comments, found); {
		case i < 0:
			task.LastComment++
			found.ID = task.LastComment
			used[found.ID] = true
			task.Comments = append(task.Comments, found)
		case task.Comments[i].Fixed:
			found.ID = task.Comments[i].ID
			task.Comments[i] = found // and it is to be sent again
		}
	}
}

// isRepeat allows for a line that has moved.
func isRepeat(old, found state.Comment) bool {
	sameLine := old.Line == found.Line || old.Tree != found.Tree && markedLine(old) == markedLine(found)
	return old.Severity == found.Severity && old.Path == found.Path && old.Text == found.Text && sameLine
}

// markedLine returns the text of the line that a comment is about.
func markedLine(comment state.Comment) string {
	for line := range strings.Lines(comment.Excerpt) {
		if _, text, _ := strings.Cut(line, "|"); strings.HasPrefix(line, ">") {
			return strings.TrimSpace(text)
		}
	}
	return ""
}
