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

	// Image is the one in which the checks ran. It is empty if they ran on this machine.
	Image string `json:"image,omitempty"`

	// Warnings says why the checks may have seen more than this tree.
	Warnings []string  `json:"warnings,omitempty"`
	Concerns []Concern `json:"concerns,omitempty"`
	// TestEdits is nil unless the checks ran again, with the base's judging files.
	TestEdits *TestEdits `json:"testEdits,omitempty"`
	Proof     Proof      `json:"proof,omitempty"`
	// Opinion is nil unless a reviewer was to read the work.
	Opinion *Opinion `json:"opinion,omitempty"`
	// Unblocked is the verdict that stands once the reviewer's blockers are gone. It is nil if there are none.
	Unblocked *Decision `json:"unblocked,omitempty"`
}

// NeedsItsTestEdits reports whether the work passes only with its own changes to the judging files.
func (e *Evidence) NeedsItsTestEdits() bool {
	return e != nil && e.TestEdits != nil && !e.TestEdits.Passed
}

// Debts returns the reasons for a GO_WITH_TECH_DEBT that leave something to pay. Test edits do not, since they are often right.
func (e *Evidence) Debts() []string {
	if e.NeedsItsTestEdits() && len(e.Reasons) > 0 {
		return e.Reasons[1:] // theirs comes first
	}
	return e.Reasons
}

// Decision is a verdict, with the reasons why it is no better.
type Decision struct {
	Verdict Verdict  `json:"verdict"`
	Reasons []string `json:"reasons"`
}

// TestEdits is how the work's code fares with the base's judging files.
type TestEdits struct {
	// Paths lists the judging files that the work changes, removes or overrides, the likeliest cause of a failure first.
	Paths  []string      `json:"paths"`
	Passed bool          `json:"passed"`
	Checks []CheckResult `json:"checks"`
}

// Proof is how the work's tests fare on the base's code. It is empty if they were not tried there.
type Proof string

// The proofs.
const (
	ProofFails   Proof = "fails_without_change"
	ProofNothing Proof = "proves_nothing"
	// ProofUnknown is for a base that fails the checks whatever its tests, or cannot be set up.
	ProofUnknown Proof = "unknown"
)

// Concern is something in a task's work that no check can judge, and that a person should look at.
type Concern struct {
	Kind ConcernKind `json:"kind"`
	Path string      `json:"path"`
	// Line counts from 1. It is 0 if the concern is about the whole file.
	Line int    `json:"line,omitempty"`
	Text string `json:"text"`
}

// ConcernKind says what a concern is about.
type ConcernKind string

// The kinds of concern, the gravest first.
const (
	ConcernDroppedLines ConcernKind = "dropped_lines"
	ConcernTestEdit     ConcernKind = "test_edit"
	ConcernInlineTest   ConcernKind = "inline_test"
	ConcernRemovedTest  ConcernKind = "removed_test"
	ConcernCredential   ConcernKind = "credential"
	ConcernPermissions  ConcernKind = "permissions"
	ConcernHook         ConcernKind = "hook"
	ConcernWorkflow     ConcernKind = "workflow"
	ConcernSkip         ConcernKind = "skip"
	ConcernSuppression  ConcernKind = "suppression"
	ConcernDependency   ConcernKind = "dependency"
	ConcernBinary       ConcernKind = "binary"
)

// Opinion is one reading of a task's work by a reviewer. Its findings are among the task's comments.
type Opinion struct {
	Reviewer string `json:"reviewer"`
	Work     Work   `json:"work"`
	// Problem says why the work was not reviewed after all.
	Problem string    `json:"problem,omitempty"`
	Usage   Usage     `json:"usage,omitzero"`
	At      time.Time `json:"at"`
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
	// Ending says how a failed check ended, and Output what it printed. If that
	// lacks its middle, OutputFile has all of it.
	Ending     string `json:"ending,omitempty"`
	Output     string `json:"output,omitempty"`
	OutputFile string `json:"outputFile,omitempty"`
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
