// Package command makes any program a worker: it gets the prompt on stdin, and
// its exit status says whether it ended well.
package command

import (
	"context"
	"strings"

	"github.com/git-deckent/git-deckent/runner/agent"
)

// Adapter is the [agent.Adapter] for the "command" protocol.
type Adapter struct{}

// Interactive returns nil: a command has no interface of its own.
func (Adapter) Interactive(agent.Job) []string { return nil }

// StatePaths returns nil: what a command needs is for sandbox.writable to say.
func (Adapter) StatePaths(agent.Job) []string { return nil }

// Run runs the command to its end.
func (Adapter) Run(ctx context.Context, job agent.Job, host agent.Host) error {
	worker, err := host.Start(agent.Program{Argv: job.Command, Stdin: strings.NewReader(job.Prompt)})
	if err != nil {
		return err
	}
	select {
	case <-worker.Done():
	case <-ctx.Done():
		worker.Stop()
	}
	return worker.Err()
}
