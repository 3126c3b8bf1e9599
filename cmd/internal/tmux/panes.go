package tmux

import (
	"context"
	"slices"
	"strings"
)

// pane is one of our panes in the Watch window.
type pane struct{ id, shows string }

func showing(panes []pane, view string) bool {
	return slices.ContainsFunc(panes, func(p pane) bool { return p.shows == view })
}

func (s *Session) panes(ctx context.Context, window string) (panes []pane, err error) {
	out, err := s.run(ctx, "list-panes", "-t", window, "-F", "#{pane_id} #{"+viewOption+"}")
	for line := range strings.Lines(out) {
		if id, shows, ours := strings.Cut(strings.TrimSpace(line), " "); ours {
			panes = append(panes, pane{id, shows})
		}
	}
	return panes, err
}

// prepareWatch names each pane in its border, and brings back a dashboard that was quit.
func (s *Session) prepareWatch(ctx context.Context) error {
	windows, err := s.windows(ctx)
	if err != nil {
		return err
	}
	window := windows[Watch]
	panes, err := s.panes(ctx, window)
	if err == nil && !showing(panes, Dashboard) {
		var id string
		id, err = s.spawn(ctx, []string{"split-window", "-f", "-b", "-t", window}, Dashboard)
		if err == nil {
			_, err = s.run(ctx, "select-pane", "-t", id)
		}
	}
	if err == nil {
		err = s.set(ctx, "-w", window, "main-pane-width", "80", "main-pane-height", "70%",
			"pane-border-status", "top", "pane-border-format", " #{"+viewOption+"} ")
	}
	if err != nil {
		return err
	}
	s.followResizes(ctx, window)
	return s.arrange(ctx, window)
}

// addPanes leaves a finished task's pane until a running task needs the room.
func (s *Session) addPanes(ctx context.Context, window string, running []string) error {
	panes, err := s.panes(ctx, window)
	if err != nil {
		return err
	}
	panes = slices.DeleteFunc(panes, func(p pane) bool { return p.shows == Dashboard })
	for _, worker := range running {
		if showing(panes, worker) {
			continue
		}
		if len(panes) >= maxPanes {
			i := slices.IndexFunc(panes, func(p pane) bool { return !slices.Contains(running, p.shows) })
			if i < 0 {
				break
			}
			if _, err := s.run(ctx, "kill-pane", "-t", panes[i].id); err != nil {
				return err
			}
			panes = slices.Delete(panes, i, i+1)
		}
		id, err := s.spawn(ctx, []string{"split-window", "-f", "-h", "-t", window + ".{bottom-right}"}, worker)
		if err == nil {
			err = s.arrange(ctx, window)
		}
		if err != nil {
			return err
		}
		panes = append(panes, pane{id, worker})
	}
	return nil
}

// layout is the tmux command that puts the workers beside the dashboard in a wide
// window, and below it in a narrow one.
func layout(window string) []string {
	use := "select-layout -t " + window
	return []string{"if-shell", "-F", "-t", window, "#{e|>=:#{window_width},130}", use + " main-vertical", use + " main-horizontal"}
}

func (s *Session) arrange(ctx context.Context, window string) error {
	_, err := s.run(ctx, layout(window)...)
	return err
}

// followResizes does nothing before tmux 3.3, which brought the hook.
func (s *Session) followResizes(ctx context.Context, window string) {
	// In a tiny window, a layout would cause the next resize.
	const roomy = "#{&&:#{!=:#{window_zoomed_flag},1},#{&&:#{e|>:#{window_width},20},#{e|>:#{window_height},12}}}"
	hook := "if-shell -F '" + roomy + "' { '" + strings.Join(layout(window), "' '") + "' }"
	_, _ = s.run(ctx, "set-hook", "-w", "-t", window, "window-resized", hook)
}
