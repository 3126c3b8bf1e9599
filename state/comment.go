package state

import "time"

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
}
