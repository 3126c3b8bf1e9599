package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

func syncFlags() []cli.Flag {
	return []cli.Flag{
		boolFlag("sync", "read the pull requests, and send failed CI and new comments to the agents"),
		boolFlag("watch", "repeat --sync until none is open, and push the fixes that are plainly DONE"),
		&cli.DurationFlag{Name: "interval", Usage: "with --watch, read them every `TIME`", DefaultText: "1m"},
		boolFlag("detach", "with --sync, return at once, and leave the agents running"),
	}
}

func runPullSync(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	options, err := readSyncOptions(in)
	if err != nil {
		return err
	}
	if in.on("watch") {
		return watchPulls(ctx, c, in, out, options)
	}

	options.Show = func(reports []*ops.PullReport) error {
		printReports(out, reports, options.DryRun)
		return nil
	}
	if !in.on("detach") {
		options.Follow = func(ids []state.TaskID) error { return followFixes(ctx, c, in, out, ids) }
	}
	synced, err := ops.SyncPulls(ctx, c, in.args, options)
	if err != nil {
		return err
	}
	err = out.result(synced, func() {
		if len(synced.Pulls) == 0 {
			out.say("no pull request is open")
		}
	})
	if slices.ContainsFunc(synced.Pulls, func(report *ops.PullReport) bool { return report.Failure != nil }) {
		return cmp.Or[error](err, statusFailed)
	}
	if in.on("detach") {
		return err
	}
	return cmp.Or(err, statusOfTasks(synced.Tasks...))
}

func readSyncOptions(in *input) (options ops.SyncOptions, err error) {
	err = cmp.Or(
		in.excludes("sync", "watch", "interval", "single", "draft", "squash", "force", "remote"),
		in.excludes("watch", "detach", "dry-run", "single", "draft", "squash", "force", "remote"))
	if err != nil {
		return options, err
	}
	options.DryRun = in.on("dry-run")
	options.Interval = in.flags.Duration("interval")
	if in.flags.IsSet("interval") && options.Interval < ops.LeastWatchInterval {
		return options, usage("--interval must be a second or more, as in 5m")
	}
	options.Run = ops.RunOptions{Permissions: readPermissions(in), Attended: readAttended(in)}
	return options, nil
}

// followFixes streams the runs as 'reply' does, and prints their verdicts.
func followFixes(ctx context.Context, c *ops.Caller, in *input, out *printer, ids []state.TaskID) error {
	tasks, err := getTasks(ctx, c, ids)
	if err != nil {
		return err
	}
	ending, err := streamRuns(ctx, c, in.user, out, tasks...)
	if err != nil || ending != nil || out.json {
		return cmp.Or(err, ending)
	}
	tasks, err = getTasks(ctx, c, ids)
	if err == nil {
		printTasks(out, tasks...)
	}
	return err
}

func getTasks(ctx context.Context, c *ops.Caller, ids []state.TaskID) (tasks []*ops.Task, err error) {
	for _, id := range ids {
		task, err := ops.GetTask(ctx, c, string(id))
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, task)
	}
	return tasks, nil
}

// watchPulls prints each change, with --json as one line.
func watchPulls(ctx context.Context, c *ops.Caller, in *input, out *printer, options ops.SyncOptions) error {
	options.Show = func(reports []*ops.PullReport) error {
		printReports(out, reports, false)
		if !out.json {
			return nil
		}
		for _, report := range reports {
			data, _, err := c.Encode(report)
			if err == nil {
				_, err = fmt.Fprintf(out.stdout, "%s\n", data)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	out.progress("watching until no pull request is open; Ctrl-C stops that, and leaves the agents running")
	err := ops.WatchPulls(ctx, c, in.args, options)
	if errors.Is(err, ops.ErrWatchStopped) {
		return statusFailed
	}
	if err == nil {
		out.progress("no pull request is open")
	}
	return err
}
