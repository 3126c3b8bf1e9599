// Package command makes any program a worker: it gets the prompt on stdin, and
// its exit status says whether it ended well.
package command

import (
	"context"
	"strings"

	"github.com/git-deckent/git-deckent/runner/agent"
)

// Run is the [agent.Adapter] for the "command" protocol.
func Run(ctx context.Context, job agent.Job, host agent.Host) error {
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
