package brain

import (
	"errors"

	"github.com/git-deckent/git-deckent/runner/brain/directives"
)

// WrittenDirectives is what planning will make of new directives.
type WrittenDirectives struct {
	TaskCount int `json:"taskCount"`
	// Problem is why they cannot be planned. They are written all the same.
	Problem  string   `json:"problem,omitempty"`
	Warnings []string `json:"warnings"`
	// Outline is the same line by line, for an editor.
	Outline []OutlineItem `json:"outline"`
}

// OutlineItem is a task, a warning or an error, and where the directives have it.
type OutlineItem struct {
	// Kind is "task", "warning" or "error".
	Kind string `json:"kind"`
	// Line counts from 1. It is 0 for the whole file.
	Line int    `json:"line"`
	Text string `json:"text"`
}

// SavedDirectives is the DirectivesFile, with all that is known of it.
type SavedDirectives struct {
	Content string `json:"content"`
	WrittenDirectives
	// FailedPlan is set if the last try to plan was of this text, and failed.
	FailedPlan *FailedPlan `json:"failedPlan,omitempty"`
}

// InspectDirectives reads the DirectivesFile as planning would, and changes nothing.
func (b *Brain) InspectDirectives() (*SavedDirectives, error) {
	content, err := b.Directives()
	if err != nil {
		return nil, err
	}
	written, document := outlineOf(content)
	saved := &SavedDirectives{Content: content, WrittenDirectives: *written}
	if document != nil {
		saved.FailedPlan = b.failedPlanOf(document)
	}
	return saved, nil
}

// outlineOf returns no document for directives that have errors.
func outlineOf(content string) (*WrittenDirectives, *directives.Document) {
	written := &WrittenDirectives{Warnings: []string{}, Outline: []OutlineItem{}}
	document, err := directives.Parse([]byte(content))
	if invalid := new(directives.Error); errors.As(err, &invalid) {
		for _, problem := range invalid.Problems {
			written.Outline = append(written.Outline, OutlineItem{"error", problem.Line, problem.Message})
		}
	}
	if err != nil {
		written.Problem = err.Error()
		return written, nil
	}
	written.TaskCount = len(document.Tasks)
	for _, warning := range document.Warnings {
		written.Warnings = append(written.Warnings, warning.String())
		written.Outline = append(written.Outline, OutlineItem{"warning", warning.Line, warning.Message})
	}
	for _, task := range document.Tasks {
		written.Outline = append(written.Outline, OutlineItem{"task", task.Line, task.Title})
	}
	return written, document
}
