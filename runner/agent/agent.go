// Package agent is the one interface between a supervisor and the program that
// does a task's work. Each subpackage adapts one protocol to it, so that
// nothing above knows a vendor.
package agent

import (
	"context"
	"io"

	"github.com/git-deckent/git-deckent/state"
)

// Adapter runs one turn of an agent, and returns when the agent has ended. An
// error that is a [*state.Failure] says why the agent failed. When ctx ends,
// the adapter asks the agent to stop; the host ends whatever is left.
type Adapter func(ctx context.Context, job Job, host Host) error

// Job is what an agent is asked to do.
type Job struct {
	// Command starts the agent. An adapter adds its protocol's arguments.
	Command []string
	Prompt  string
	// Dir is the checkout in which the host starts the agent.
	Dir string
}

// Host is what an adapter may ask of its supervisor. It is safe for concurrent use.
type Host interface {
	// Start starts a program in the job's folder, as part of the run.
	Start(Program) (Process, error)
	// Emit adds to the run's log.
	Emit(state.EventType, state.EventParams)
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
