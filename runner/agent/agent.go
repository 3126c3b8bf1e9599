// Package agent is the one interface between a supervisor and the program that
// does a task's work. Each subpackage adapts one protocol to it, so that
// nothing above knows a vendor.
package agent

import (
	"context"
	"io"

	"github.com/git-deckent/git-deckent/state"
)

// Adapter speaks one protocol. It never changes the user's own configuration of the agent.
type Adapter interface {
	// Run runs one turn of the agent, and returns when the agent has ended. An
	// error that is a [*state.Failure] says what kind of failure it was. When
	// ctx ends, Run asks the agent to stop, and returns within a few seconds.
	Run(ctx context.Context, job Job, host Host) error
	// Interactive returns the command that opens the agent's own interface on
	// the job's session, or nil if it has none.
	Interactive(job Job) []string
	// StatePaths returns the folders and files outside the checkout that the
	// agent must write in order to work. A folder's path ends in a separator.
	StatePaths(job Job) []string
}

// Job is what an agent is asked to do.
type Job struct {
	// Name is what the user calls the agent.
	Name string
	// Command starts the agent. An adapter adds its protocol's arguments.
	Command []string
	Prompt  string
	// Dir is the checkout in which the host starts the agent.
	Dir string
	// Model is the agent's own name for one, and Effort is "low" or "high".
	// Empty means the agent's default.
	Model, Effort string

	// Session, if set, is the conversation to continue. Spent is what its
	// earlier runs consumed, for agents that report only running totals.
	Session string
	Spent   state.Usage

	// ReadOnly asks for an answer, not for work. Whatever the agent then asks
	// for is rejected, and its last message is the answer.
	ReadOnly bool
	// Confined says that the host confines the agent's writes, in a way that
	// leaves no room for a sandbox of the agent's own.
	Confined bool
	// Sandboxed says that the host's sandbox holds the agent, and that everything
	// inside it is approved. Confined is then set too.
	Sandboxed bool
	// InContainer says that the agent shares no file and no variable with this
	// machine. Dir and Writable are then the container's paths, and Confined is set.
	InContainer bool
	// GoesOnAlone says that the host may be out of reach for hours, so the
	// agent is to ask it nothing. Sandboxed is then set too.
	GoesOnAlone bool
	// Writable lists the folders outside Dir that the work needs to write, for
	// an agent with a sandbox of its own. The first belongs to this run alone.
	Writable []string
}

// Host is what an adapter may ask of its supervisor. It is safe for concurrent use.
type Host interface {
	// Start starts a program in the job's folder, as part of the run.
	Start(Program) (Process, error)
	// Emit adds to the run's log, with secrets redacted and long texts shortened.
	// An adapter cuts no text itself, since half a secret is not recognised.
	// Session and usage events also go into the run's record.
	Emit(state.EventType, state.EventParams)
	// Ask gets a reply, from the user or from what they approved beforehand, and
	// passes it to deliver, which sends it to the agent. It blocks until then,
	// and several may be open at once. Ending ctx withdraws the request.
	Ask(ctx context.Context, ask state.Ask, deliver func(state.Reply) error) error
}

// Program is a program to start. What it prints to stderr goes to the run's log.
type Program struct {
	Argv []string
	// Env is added to the run's environment.
	Env   []string
	Stdin io.Reader
	// Stdout, if nil, goes to the run's log too.
	Stdout io.Writer
}

// Process is a started program.
type Process interface {
	// Done is closed when the program has ended and its output is delivered.
	Done() <-chan struct{}
	// Err waits for Done. It is nil after exit status 0, and otherwise a
	// [*state.Failure] with the program's name, ending and last stderr lines.
	Err() error
	// Stop ends the program, politely at first.
	Stop()
}
