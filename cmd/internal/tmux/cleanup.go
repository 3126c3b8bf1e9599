package tmux

import (
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// CloseDead closes the views of tasks that are not running, and counts them. If
// nothing runs and nobody is attached, the other views go too. A pane that the
// user opened stays, and keeps its window.
func CloseDead(ctx context.Context, r *runner.Runner, dryRun bool) (closed int, err error) {
	s, missing := For(r)
	if present := missing == nil && state.Cached[bool](r.Store, record) && s.exists(ctx); !present {
		return 0, nil
	}
	err = s.locked(func() error {
		running, err := s.running()
		if err != nil {
			return err
		}
		out, err := s.run(ctx, "list-panes", "-s", "-t", s.target(), "-F", "#{pane_id} #{session_attached} #{"+viewOption+"}")
		if err != nil {
			return err
		}
		idle := len(running) == 0 && !r.Store.Held(state.SprintLock)
		for line := range strings.Lines(out) {
			fields := strings.Fields(line)
			if len(fields) != 3 {
				continue
			}
			id := fields[0]
			attached := fields[1] != "0"
			shows := fields[2]
			if _, worker := TaskOf(shows); slices.Contains(running, shows) || !worker && (attached || !idle) {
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
