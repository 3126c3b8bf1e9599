package tmux

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

// The windows, beside one for each worker.
const (
	Dashboard = "dashboard"
	Brain     = "brain"
	Auditor   = "auditor"
	Watch     = "watch"
)

const (
	// maxPanes is how many workers fit beside the dashboard.
	maxPanes = 3
	// viewOption marks each of our panes with what it shows.
	viewOption = "@deckent-view"
)

// view is the command line that fills a window.
func view(window string) []string {
	if window == Dashboard {
		return []string{"dashboard"}
	}
	return []string{"internal", "window", window}
}

func (s *Session) exists(ctx context.Context) bool {
	_, err := s.run(ctx, "has-session", "-t", s.target())
	return err == nil
}

// windows returns the windows' ids by their names.
func (s *Session) windows(ctx context.Context) (map[string]string, error) {
	out, err := s.run(ctx, "list-windows", "-t", s.target(), "-F", "#{window_id} #{window_name}")
	windows := map[string]string{}
	for line := range strings.Lines(out) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		windows[name] = id
	}
	return windows, err
}

// Open makes whatever is missing of the session, its fixed windows, the
// named one, and those of the running tasks.
func (s *Session) Open(ctx context.Context, window string, cols, rows int) error {
	err := ops.WithTmuxLock(ctx, s.caller, func() error {
		if !s.exists(ctx) {
			if err := s.create(ctx, cmp.Or(cols, 80), cmp.Or(rows, 24)); err != nil {
				return err
			}
		}
		if err := s.addWindows(ctx, Dashboard, Brain, Auditor, window); err != nil || window != Watch {
			return err
		}
		return s.prepareWatch(ctx)
	})
	if err != nil {
		return err
	}
	return s.ShowRunning(ctx)
}

func (s *Session) create(ctx context.Context, cols, rows int) error {
	if err := ops.NoteTmuxOpened(ctx, s.caller); err != nil {
		return err
	}
	_, err := s.spawn(ctx, []string{"new-session", "-s", s.Name, "-n", Dashboard, "-x", strconv.Itoa(cols), "-y", strconv.Itoa(rows)}, Dashboard)
	if err != nil {
		return err
	}
	// The session's long name would push the windows off the status line.
	return s.set(ctx, "-q", s.target(), "status-left", "[deckent] ", "status-right", " #{prefix} d leaves ")
}

// set sets options, given as names and values in turn.
func (s *Session) set(ctx context.Context, scope, target string, options ...string) error {
	for option := range slices.Chunk(options, 2) {
		if _, err := s.run(ctx, "set-option", scope, "-t", target, option[0], option[1]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) addWindows(ctx context.Context, names ...string) error {
	windows, err := s.windows(ctx)
	for _, name := range names {
		shows := name
		if name == Watch {
			shows = Dashboard
		}
		if err == nil && windows[name] == "" {
			windows[name], err = s.spawn(ctx, []string{"new-window", "-t", s.target(), "-n", name}, shows)
		}
	}
	return err
}

// ShowRunning gives each running task a window, and a pane in the Watch window if that is open.
func (s *Session) ShowRunning(ctx context.Context) error {
	return ops.WithTmuxLock(ctx, s.caller, func() error {
		running, err := ops.GetRunning(ctx, s.caller)
		if err == nil {
			err = s.addWindows(ctx, workerWindows(running.Tasks)...)
		}
		if err != nil {
			return err
		}
		windows, err := s.windows(ctx)
		if windows[Watch] == "" {
			return err
		}
		return s.addPanes(ctx, windows[Watch], workerWindows(running.Tasks))
	})
}

// workerWindows names the windows of tasks.
func workerWindows(tasks []state.TaskID) (names []string) {
	for _, id := range tasks {
		names = append(names, id.Worker())
	}
	return names
}

// TaskOf returns the task of a worker's window.
func TaskOf(window string) (state.TaskID, bool) {
	id, ok := state.ParseTaskID(strings.TrimPrefix(window, "w-"))
	return id, ok && id.Worker() == window
}
