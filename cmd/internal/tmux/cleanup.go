package tmux

import (
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

// CloseDead closes the views of tasks that are not running, and counts them. If
// nothing runs and nobody is attached, the other views go too. A pane that the
// user opened stays, and keeps its window.
func CloseDead(ctx context.Context, c *ops.Caller, dryRun bool) (closed int, err error) {
	s, missing := For(ctx, c)
	if missing != nil || !s.record.WasOpened || !s.exists(ctx) {
		return 0, nil
	}
	err = ops.WithTmuxLock(ctx, c, func() error {
		running, err := ops.GetRunning(ctx, c)
		if err != nil {
			return err
		}
		out, err := s.run(ctx, "list-panes", "-s", "-t", s.target(), "-F", "#{pane_id} #{session_attached} #{"+viewOption+"}")
		if err != nil {
			return err
		}
		idle := len(running.Tasks) == 0 && !running.Sprint
		for line := range strings.Lines(out) {
			fields := strings.Fields(line)
			if len(fields) != 3 {
				continue
			}
			id := fields[0]
			attached := fields[1] != "0"
			shows := fields[2]
			if task, worker := TaskOf(shows); slices.Contains(running.Tasks, task) || !worker && (attached || !idle) {
				continue
			}
			closed++
			if !dryRun {
				_, _ = s.run(ctx, "kill-pane", "-t", id) // it may have just closed by itself
			}
		}
		return nil
	})
	return closed, err
}
