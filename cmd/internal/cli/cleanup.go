package cli

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/tmux"
)

func cleanupCommand() command {
	return command{
		name: "cleanup", group: groupSprints, run: runCleanup,
		summary: "remove the file locks, heartbeats and tmux windows of tasks that are not running",
		details: "It removes no worktree; 'clean' does that.",
		example: "cleanup --decay",
		flags:   []cli.Flag{boolFlag("decay", "also trim the memory in .brain, into its archive"), boolFlag("dry-run", "only count", "n")},
	}
}

func runCleanup(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	done, err := ops.TidySprint(ctx, c, ops.TidyOptions{Decay: in.on("decay"), DryRun: in.on("dry-run")})
	if err != nil {
		return err
	}
	views, err := tmux.CloseDead(ctx, c, in.on("dry-run"))
	if err != nil {
		return err
	}
	return out.result(struct {
		*ops.Tidied
		Views int `json:"views"`
	}{done, views}, func() {
		if in.on("dry-run") {
			out.say("would remove %d lock(s) and %d heartbeat(s)", done.Locks, done.Heartbeats)
			if views > 0 {
				out.say("would close %d view(s) in tmux", views)
			}
			return
		}
		out.say("removed %d lock(s) and %d heartbeat(s)", done.Locks, done.Heartbeats)
		if views > 0 {
			out.say("closed %d view(s) in tmux", views)
		}
		if decay := done.Decay; decay != nil {
			out.say("the memory went from %d to %d lines; archived: %d sprint log(s), %d debt(s), %d pattern(s)",
				decay.LinesBefore, decay.LinesAfter, len(decay.ArchivedSprints), decay.RemovedDebtCount, decay.RemovedPatternCount)
		}
	})
}
