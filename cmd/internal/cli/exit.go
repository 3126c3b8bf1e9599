package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/state"
)

// status is an exit status whose reason has already been shown.
type status int

// The exit statuses that say how work went. Those of errors come from [ops.StatusesOf].
const (
	statusFailed      status = 1
	statusNeedsHuman  status = 3
	statusInterrupted status = 130
)

func (s status) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func usage(format string, args ...any) *state.Refusal {
	return state.Refuse(format, args...).Because(errcode.Usage)
}

// exitStatus reports the error with which a command ended, unless that was done.
func exitStatus(ctx context.Context, out *printer, command string, err error) int {
	var shown status
	switch {
	case errors.As(err, &shown):
		return int(shown)
	case err == nil, term.IsClosedPipe(err):
		return 0
	case ctx.Err() != nil:
		out.progress("interrupted")
		return int(statusInterrupted)
	}

	shown = out.report(err)
	if isUsage := ops.CodeOf(err) == errcode.Usage; isUsage && command == "" {
		out.hint("see the commands with 'git deckent -h'")
	} else if isUsage {
		out.hint("see how with 'git deckent %s -h'", command)
	}
	return int(shown)
}

// statusOfTasks is for tasks that were run or waited for.
func statusOfTasks(tasks ...*ops.Task) error {
	var worst error
	for _, task := range tasks {
		if task.Needs == ops.NeedRequest {
			return statusNeedsHuman
		}
		if task.Status == state.StatusNoGo || task.Standing == ops.Waiting {
			worst = statusFailed
		}
	}
	return worst
}
