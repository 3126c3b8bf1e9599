package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
	"github.com/git-deckent/git-deckent/state"
)

// followRun streams a run that has just started and prints its outcome, unless
// --detach was given. Ctrl-C cancels the run.
func followRun(ctx context.Context, c *ops.Caller, in *input, out *printer, task *ops.Task) error {
	if in.on("detach") {
		return showOutcome(out, task)
	}
	ending, err := streamRuns(ctx, c, in.user, out, task)
	if err != nil {
		return err
	}
	task, err = ops.GetTask(context.WithoutCancel(ctx), c, string(task.ID))
	if err != nil {
		return err
	}
	return cmp.Or(showOutcome(out, task), ending, statusOfTasks(task))
}

// streamRuns prints the events of runs until all have ended. After Ctrl-C it
// stops the runs, and their ending is statusInterrupted.
func streamRuns(ctx context.Context, c *ops.Caller, user *asker, out *printer, tasks ...*ops.Task) (ending, err error) {
	for _, task := range tasks {
		out.progress("task %s is running in %s", task.ID, task.Dir())
	}
	style := out.errStyle()
	var screen sync.Mutex // held through a question, so that it does not scroll away
	var all errgroup.Group
	for _, task := range tasks {
		prefix := ""
		if len(tasks) > 1 {
			prefix = style.Bold(string(task.ID)) + " "
		}
		printEvent := func(event state.Event) error {
			screen.Lock()
			defer screen.Unlock()
			for line := range strings.Lines(show.Event(style, event)) {
				fmt.Fprint(out.stderr, prefix+line) // the run matters more than a closed stderr
			}
			if request := event.Params.Request; request != nil && request.Status == state.RequestPending {
				ringForRequest(out, *request)
				user.passOn(ctx, c, *request)
			}
			return nil
		}
		all.Go(func() error {
			_, err := ops.Logs(ctx, c, string(task.ID), ops.LogOptions{Skip: max(len(task.Runs)-1, 0), Follow: true}, printEvent)
			return err
		})
	}
	if err := all.Wait(); ctx.Err() == nil {
		return nil, err
	}
	return statusInterrupted, stopRuns(ctx, c, out, tasks)
}

// stopRuns is for after Ctrl-C, so it outlives ctx, and reports its own error.
func stopRuns(ctx context.Context, c *ops.Caller, out *printer, tasks []*ops.Task) error {
	var all errgroup.Group
	for _, task := range tasks {
		out.progress("stopping task %s", task.ID)
		all.Go(func() error {
			if _, err := ops.Stop(context.WithoutCancel(ctx), c, string(task.ID)); !errors.Is(err, ops.ErrNotRunning) {
				return err
			}
			return nil
		})
	}
	if err := all.Wait(); err != nil {
		return out.report(err)
	}
	return nil
}
