package cli

import (
	"context"
	"encoding/json"
	"io"
	"sync"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
	"github.com/git-deckent/git-deckent/state"
)

func logsCommand() command {
	return command{
		name: "logs", group: groupTasks, everyday: true, args: "ID", most: 1, run: runLogs,
		summary: "replay or follow what a task's runs did",
		example: "logs -f 1-2",
		flags:   []cli.Flag{boolFlag("follow", "go on until the task stops running", "f")},
	}
}

func runLogs(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	task, err := ops.Logs(ctx, c, in.task(), ops.LogOptions{Follow: in.on("follow")}, eventPrinter(out))
	if err == nil && len(task.Runs) == 0 {
		out.note("task %s has had no run", task.ID)
	}
	return err
}

// eventPrinter prints each event for a person, or with --json as one line.
func eventPrinter(out *printer) func(state.Event) error {
	style := sync.OnceValue(out.style) // by the first event, the repository is open
	return func(event state.Event) error {
		if out.json {
			return json.NewEncoder(out.stdout).Encode(event)
		}
		_, err := io.WriteString(out.stdout, show.Event(style(), event))
		return err
	}
}
