package state

import "time"

// Evidence is what a verdict rests on. It is about one tree only.
type Evidence struct {
	Work   Work          `json:"work"`
	Checks []CheckResult `json:"checks"`
	// Reasons says why the verdict is not DONE.
	Reasons    []string `json:"reasons"`
	OutOfScope []string `json:"outOfScope,omitempty"`
	// Coverage is a percentage, or nil if it was not measured.
	Coverage *float64  `json:"coverage,omitempty"`
	Size     Size      `json:"size"`
	JudgedAt time.Time `json:"judgedAt"`
}

// Size is how large a change is.
type Size struct {
	Files   int `json:"files"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

// CheckResult is how one check went.
type CheckResult struct {
	Name    string `json:"name"`
	Command string `json:"command"`
	Passed  bool   `json:"passed"`
	// Flaky marks a check that passed only on a retry.
	Flaky bool `json:"flaky,omitempty"`
	// FailsOnBase marks a failure that is there without the task's work too.
	FailsOnBase bool `json:"failsOnBase,omitempty"`
	// Cached marks a pass that an earlier run on the same tree earned.
	Cached bool `json:"cached,omitempty"`
	// Ending says how a failed check ended, and Output what it printed last.
	Ending     string `json:"ending,omitempty"`
	Output     string `json:"output,omitempty"`
	DurationMs int64  `json:"durationMs"`
}

// TaskResult is a task's outcome in Deckent's terms. Only SelfAssessment and
// Notes come from the worker.
type TaskResult struct {
	TaskID         TaskID    `json:"taskId"`
	WorkerID       string    `json:"workerId"`
	FilesChanged   []string  `json:"filesChanged"`
	LinesAdded     int       `json:"linesAdded"`
	LinesRemoved   int       `json:"linesRemoved"`
	TestsPassed    bool      `json:"testsPassed"`
	Coverage       float64   `json:"coverage"`
	SelfAssessment Verdict   `json:"selfAssessment"`
	Notes          string    `json:"notes"`
	CompletedAt    time.Time `json:"completedAt,omitzero"`
	DurationMs     int64     `json:"durationMs"`
}

// WriteResult stores a task's result beside its record.
func (s *Store) WriteResult(result TaskResult) error {
	result.FilesChanged = OrEmpty(result.FilesChanged)
	return s.writeJSON(taskFile(result.TaskID, ".result"), result, false)
}

// Result reads a task's result.
func (s *Store) Result(id TaskID) (*TaskResult, error) {
	return readJSON[TaskResult](s, taskFile(id, ".result"))
}
