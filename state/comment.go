package state

import (
	"slices"
	"time"
)

// Comment is a reviewer's remark on a line of a task's work.
type Comment struct {
	ID   int    `json:"id"`
	Path string `json:"path"`
	// Line counts from 1. It is 0 for a remark on the whole file.
	Line int    `json:"line"`
	Text string `json:"text"`
	// Excerpt is the line and its neighbours, numbered, as the reviewer saw
	// them. It still says what was meant after the file has changed.
	Excerpt string `json:"excerpt,omitempty"`
	// SentAt and RunID say when and in which run the agent was given it.
	SentAt time.Time `json:"sentAt,omitzero"`
	RunID  string    `json:"runId,omitempty"`

	// Author is the agent whose finding this is, or empty for the user's own comment.
	Author   string   `json:"author,omitempty"`
	Severity Severity `json:"severity,omitempty"`
	// Tree is the work in which the finding was last seen, and Fixed marks one that later work lacks.
	Tree  string `json:"tree,omitempty"`
	Fixed bool   `json:"fixed,omitempty"`
}

// Severity says whether a finding keeps a task from passing.
type Severity string

// The severities.
const (
	SeverityBlocker Severity = "blocker"
	SeverityNote    Severity = "note"
)

// Blockers lists the reviewer's findings that keep the task from passing.
func (t *Task) Blockers() []Comment {
	return slices.DeleteFunc(slices.Clone(t.Comments), func(c Comment) bool { return c.Severity != SeverityBlocker || c.Fixed })
}
