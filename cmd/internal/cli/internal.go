package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
	"github.com/git-deckent/git-deckent/cmd/internal/tmux"
)

// internalCommand holds the entry points of the processes that we start ourselves.
func internalCommand() command {
	withID := func(name string, work func(context.Context, *ops.Caller, string) error) command {
		return command{name: name, args: "ID", least: 1, most: 1, run: func(ctx context.Context, c *ops.Caller, in *input, _ *printer) error {
			return work(ctx, c, in.args[0])
		}}
	}
	return command{name: "internal", hidden: true, subcommands: []command{
		{name: "confine", args: "PATH... -- COMMAND...", most: many, takesCommand: true, run: func(ctx context.Context, c *ops.Caller, in *input, _ *printer) error {
			return ops.Confine(ctx, c, in.args, in.program)
		}},
		{name: "enter", args: "ADDRESS... -- COMMAND...", most: many, takesCommand: true, run: func(ctx context.Context, c *ops.Caller, in *input, _ *printer) error {
			code, err := ops.EnterSandbox(ctx, c, in.args, in.program)
			return cmp.Or[error](err, status(code))
		}},
		{name: "resident", args: "COMMAND [-- ARGUMENT...]", least: 1, most: 1, takesCommand: true, run: func(ctx context.Context, c *ops.Caller, in *input, _ *printer) error {
			code, err := ops.Reside(ctx, c, in.args[0], in.program)
			return cmp.Or[error](err, status(code))
		}},
		{name: "escapes", args: "FOLDER ADDRESS", least: 2, most: 2, run: func(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
			found, err := ops.TryEscapes(ctx, c, in.args[0], in.args[1])
			out.print(found)
			return err
		}},
		{name: "window", args: "NAME", least: 1, most: 1, run: fillWindow},
		{name: "delete-waste", run: func(ctx context.Context, c *ops.Caller, _ *input, _ *printer) error { return ops.DeleteWaste(ctx, c) }},
		withID("supervise", ops.Supervise),
		withID("sprint", ops.ConductSprint),
	}}
}

// fillWindow fills a tmux window, until that is closed.
func fillWindow(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	if _, err := ops.Locate(ctx, c); err != nil { // the colours are the repository's
		return err
	}
	if id, ok := tmux.TaskOf(in.args[0]); ok {
		return workerWindow(ctx, c, out, string(id))
	} else if in.args[0] == tmux.Auditor {
		return auditorWindow(ctx, c, out)
	}
	return brainWindow(ctx, c, out)
}

// timedLog prints each line that is new with the time.
func timedLog(out *printer) func(subject, line string) {
	return onlyChanges(func(line string) { out.print(out.style().Dim(time.Now().Format(time.TimeOnly)) + " " + line + "\n") })
}

// brainWindow logs what becomes of the sprint and the tasks, and opens the workers' windows.
func brainWindow(ctx context.Context, c *ops.Caller, out *printer) error {
	session, err := tmux.For(ctx, c)
	if err != nil {
		return err
	}
	log := timedLog(out)
	style := out.style()
	shown := ""
	return ops.Watch(ctx, c, &ops.Watcher{StoreOnly: true}, func(now *ops.Status) error {
		if sprint := now.Record; sprint == nil {
			log("sprint", style.Text("no sprint has been planned"))
		} else {
			standing := show.StandingAndWhy(style, sprint.Standing, sprint.Why)
			log("sprint", style.Text("%s %s, in its %s phase", show.Styled(style.Bold(sprint.ID)), standing, sprint.Phase)+style.Text(" %v", sprint.Problem))
		}
		running := ""
		for _, task := range now.LiveTasks {
			log(string(task.ID), progressLine(style, task))
			if task.State.Active() {
				running += fmt.Sprintln(task.ID, len(task.Runs))
			}
		}
		if running != shown {
			shown = running
			if err := session.ShowRunning(ctx); err != nil {
				out.printError(err) // such as a window too small to split
			}
		}
		return nil
	})
}

func auditorWindow(ctx context.Context, c *ops.Caller, out *printer) error {
	log := timedLog(out)
	out.say("The auditor's alerts appear here.")
	return ops.Watch(ctx, c, &ops.Watcher{StoreOnly: true}, func(now *ops.Status) error {
		for _, line := range alertLines(out.style(), now) {
			log(line, line)
		}
		return nil
	})
}

func workerWindow(ctx context.Context, c *ops.Caller, out *printer, id string) error {
	task, err := ops.GetRecord(ctx, c, id)
	if err != nil {
		return err
	}
	style := out.style()
	out.print(style.Bold(style.Text("task %s: %s", id, task.Title)) + "\n")
	return ops.FollowTask(ctx, c, id, eventPrinter(out), func(task *ops.Task) { out.print(show.Findings(style, task)) })
}
