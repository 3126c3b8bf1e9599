package state

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/state/config"
)

// Run is one supervised execution of a worker on a task.
type Run struct {
	ID string `json:"id"`
	// Attempt is 1, then 2 for the first fix.
	Attempt int    `json:"attempt"`
	Agent   string `json:"agent"`
	// Resolves is true if the run was to fit the work to others', and Undone if that failed and was taken back.
	Resolves bool `json:"resolves,omitempty"`
	Undone   bool `json:"undone,omitempty"`
	// Asked is the model or tier that the run asked for.
	Asked string `json:"asked,omitempty"`
	// Version, Model and Session are as the agent reports them.
	Version string `json:"version,omitempty"`
	Model   string `json:"model,omitempty"`
	Session string `json:"session,omitempty"`
	Usage   Usage  `json:"usage,omitzero"`
	Permissions
	// Sandboxed is true if the run was in the sandbox, as every run is from an unattended one until the task lands.
	Sandboxed bool `json:"sandboxed,omitempty"`

	// Executor and Image are set if the worker ran in a container.
	Executor string `json:"executor,omitempty"`
	Image    string `json:"image,omitempty"`
	// WorkerStarted stands in for Worker there, which is no process of this machine.
	WorkerStarted bool `json:"workerStarted,omitempty"`

	Supervisor Process `json:"supervisor,omitzero"`
	Worker     Process `json:"worker,omitzero"`

	StartedAt time.Time `json:"startedAt"`
	EndedAt   time.Time `json:"endedAt,omitzero"`
	ExitCode  *int      `json:"exitCode,omitempty"`
	// Failure is nil while the run lasts, and if the worker ended well.
	Failure *Failure `json:"failure,omitempty"`
	// Stuck says why the worker seems stuck now. It is empty once the worker has ended.
	Stuck string `json:"stuck,omitempty"`

	// Report is the worker's own word, about the tree that it left.
	Report Report `json:"report,omitzero"`
	Tree   string `json:"tree,omitempty"`
	// Verdict is what that tree got when the run ended.
	Verdict  Verdict  `json:"verdict,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Accounts has what the worker said in each turn. [AccountsOf] tells their occasions.
	Accounts []Account `json:"accounts,omitempty"`
	// Assumptions are those of the warnings that name a question which the worker had to answer by itself.
	Assumptions []string `json:"assumptions,omitempty"`
}

// CutShort reports a run that was ended from outside, so that the next run of its attempt goes on with it.
func (r Run) CutShort() bool {
	return r.Failure != nil && r.Failure.Kind != FailureWorker && r.Failure.Kind != FailureStuck
}

// HadWorker reports whether the run got as far as starting its worker.
func (r Run) HadWorker() bool { return r.Worker.PID != 0 || r.WorkerStarted }

// Usage is what a run consumed, as far as its agent reports it.
type Usage struct {
	InputTokens  int64   `json:"inputTokens"`
	OutputTokens int64   `json:"outputTokens"`
	CostUSD      float64 `json:"costUsd,omitempty"`
}

// Plus adds two usages.
func (u Usage) Plus(more Usage) Usage {
	return Usage{u.InputTokens + more.InputTokens, u.OutputTokens + more.OutputTokens, u.CostUSD + more.CostUSD}
}

// Tokens counts input and output together, as token_budget does.
func (u Usage) Tokens() int64 { return u.InputTokens + u.OutputTokens }

// Process is known by its start time too, because pids are reused.
type Process struct {
	PID     int   `json:"pid"`
	Started int64 `json:"started"`
}

// Report is what a worker may write to its result file.
type Report struct {
	SelfAssessment Verdict `json:"selfAssessment,omitempty"`
	Notes          string  `json:"notes,omitempty"`
	// CommitMessage is a proposal. A run keeps it among its accounts, since it has no bearing on the verdict.
	CommitMessage string `json:"commitMessage,omitempty"`
}

// FailureKind tells apart the failures that call for different remedies.
type FailureKind string

// The kinds of failure.
const (
	FailureWorker    FailureKind = "worker"
	FailureAuth      FailureKind = "credentials"
	FailureQuota     FailureKind = "quota"   // or a rate limit
	FailureNetwork   FailureKind = "network" // or an outage at the vendor
	FailureSetup     FailureKind = "setup"
	FailureTimeout   FailureKind = "timeout"
	FailureCancelled FailureKind = "cancelled"
	FailureLost      FailureKind = "lost"     // the supervisor died, or could not judge the work
	FailureStuck     FailureKind = "stuck"    // the worker was stopped in a loop, or after a long silence
	FailureBudget    FailureKind = "budget"   // the worker was stopped, because token_budget is spent
	FailureSwitched  FailureKind = "switched" // the worker was stopped, because its sprint is unattended now
	FailureExecutor  FailureKind = "executor" // no container could be had, or its image lacks a program
)

// Failure says why a run did not end well.
type Failure struct {
	Kind    FailureKind `json:"kind"`
	Message string      `json:"message"`
	// Output is the end of what the failing program printed.
	Output string `json:"output,omitempty"`
	// ResetsAt is when an exhausted quota is back, if the vendor says.
	ResetsAt time.Time `json:"resetsAt,omitzero"`
}

// External reports whether the failure says nothing about the work, because
// the agent could not reach its model.
func (f *Failure) External() bool {
	return f.Kind == FailureAuth || f.Kind == FailureQuota || f.Kind == FailureNetwork
}

func (f *Failure) Error() string { return f.Message }

// Job is the order that a supervisor carries out. Its settings are frozen, so
// that no edit made during the run can weaken the checks.
type Job struct {
	RunID   string `json:"runId"`
	TaskID  TaskID `json:"taskId"`
	Attempt int    `json:"attempt"`
	// From and RunsBefore are the task as the order found it. If it has moved
	// on since, the order is void.
	From       State        `json:"from"`
	RunsBefore int          `json:"runsBefore"`
	Prompt     string       `json:"prompt"`
	Agent      string       `json:"agent"`
	Program    config.Agent `json:"program"`
	Model      string       `json:"model,omitempty"`
	// Reply is the part of Prompt that the user has typed, if a reply started the run.
	Reply string `json:"reply,omitempty"`
	// Feedback has, for the log, each piece of a pull request's feedback that Prompt gives.
	Feedback []string `json:"feedback,omitempty"`
	// Told is true if Prompt describes the whole task, and not only what to do next.
	Told bool `json:"told,omitempty"`
	// Subjects are those of the repository's recent commits, which the prompt shows as the style.
	Subjects []string `json:"subjects,omitempty"`
	// Patient is true if a lack of quota or network is to pause the task, and not fail it.
	Patient bool `json:"patient,omitempty"`
	// Session, if set, is the conversation to continue.
	Session string `json:"session,omitempty"`
	Permissions
	Timeout  time.Duration  `json:"timeout"`
	Settings *config.Config `json:"settings"`
}

// Permissions says how freely a worker may act.
type Permissions struct {
	// AutoApprove approves every request. It answers no question.
	AutoApprove bool `json:"autoApprove,omitempty"`
	// Sandbox confines the worker's writes.
	Sandbox bool `json:"sandbox,omitempty"`
	// Unattended waits for nobody, and keeps the task in the full sandbox until it has landed.
	Unattended bool `json:"unattended,omitempty"`
}

// NewRunID returns an id that no other run on the machine has, since it also
// marks the run's processes.
func NewRunID(task TaskID) string {
	return fmt.Sprintf("%s-%s", task, strings.ToLower(rand.Text()[:10]))
}

// RunTask returns the task that a run id belongs to.
func RunTask(runID string) (TaskID, bool) {
	return ParseTaskID(runID[:max(strings.LastIndex(runID, "-"), 0)])
}

func runFile(runID, name string) string { return filepath.Join("runs", runID, name) }

// RunPath returns the path of a file in a run's own folder.
func (s *Store) RunPath(runID, name string) string { return s.Path(runFile(runID, name)) }

// WriteJob stores the order for a run.
func (s *Store) WriteJob(job *Job) error {
	return s.writeJSON(runFile(job.RunID, "job.json"), job, false)
}

// Job reads the order for a run.
func (s *Store) Job(runID string) (*Job, error) { return readJSON[Job](s, runFile(runID, "job.json")) }

// RequestStop asks a run's supervisor to cancel it.
func (s *Store) RequestStop(runID string) error {
	return os.WriteFile(s.RunPath(runID, "stop"), nil, 0o600)
}

// StopRequested reports whether someone has asked for the run to be cancelled.
func (s *Store) StopRequested(runID string) bool {
	_, err := os.Stat(s.RunPath(runID, "stop"))
	return err == nil
}
