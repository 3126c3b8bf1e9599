package cli

import (
	"fmt"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/cmd/internal/tmux"
	"github.com/git-deckent/git-deckent/cmd/internal/tui"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

func terminalCommands() []command {
	return []command{dashboardCommand(), {
		name: "attach", group: groupWatch,
		summary: "open this clone's tmux session: dashboard, brain, auditor, and a window per worker",
		details: "The windows are only views: closing one stops nothing.",
		example: "attach",
		run:     func(s *session) error { return s.enterTmux(tmux.Dashboard) },
	}, {
		name: "watch", group: groupWatch,
		summary: "show the dashboard and the workers side by side in tmux",
		example: "watch --follow 1-2",
		flags:   []cli.Flag{stringFlag("follow", "show only the window of the task `ID`")},
		run: func(s *session) error {
			if !s.flags.IsSet("follow") {
				return s.enterTmux(tmux.Watch)
			}
			_, ids, err := s.taskIDs([]string{s.flags.String("follow")})
			if err != nil {
				return err
			}
			return s.enterTmux(ids[0].Worker())
		},
	}}
}

// tmuxSession refuses if the user could not be shown the session.
func (s *session) tmuxSession() (*tmux.Session, error) {
	r, err := s.open()
	if err == nil {
		err = r.OutsideRun(s.command)
	}
	if err != nil {
		return nil, err
	}
	views, err := tmux.For(r)
	if err == nil && !s.fullScreen() && !tmux.Inside() {
		err = state.Refuse("tmux needs a terminal that can move its cursor").
			WithHint("'git deckent status --watch' and 'git deckent logs -f ID' print plain lines")
	}
	return views, err
}

func (s *session) enterTmux(window string) error {
	views, err := s.tmuxSession()
	if err != nil {
		return err
	}
	cols, rows := term.Size(s.stdout)
	if err := views.Open(s.ctx, window, cols, rows); err != nil {
		return err
	}
	return views.Enter(s.ctx, window, s.stdin, s.stdout, s.stderr)
}

// windowCommand fills a tmux window, until that is closed.
func windowCommand() command {
	return command{name: "window", args: "NAME", least: 1, most: 1, run: func(s *session) error {
		r, err := s.open()
		if err != nil {
			return err
		}
		if id, ok := tmux.TaskOf(s.args[0]); ok {
			return s.workerWindow(r, id)
		} else if s.args[0] == tmux.Auditor {
			return s.auditorWindow(r)
		}
		return s.brainWindow(r)
	}}
}

// diary prints a line with the time, unless it was the last one on its subject.
func (s *session) diary() func(subject, line string) {
	told := map[string]string{}
	return func(subject, line string) {
		if line != "" && told[subject] != line {
			told[subject] = line
			s.say("%s %s", styled(s.palette().Dim(time.Now().Format(time.TimeOnly))), styled(line))
		}
	}
}

// brainWindow tells what becomes of the sprint and the tasks, and opens the workers' windows.
func (s *session) brainWindow(r *runner.Runner) error {
	views, err := tmux.For(r)
	if err != nil {
		return err
	}
	tell := s.diary()
	p := s.palette()
	shown := ""
	return (&tui.Watcher{Runner: r, StoreOnly: true}).Run(s.ctx, func(now tui.Snapshot) error {
		if sprint := now.Status.Record; sprint == nil {
			tell("sprint", s.text("no sprint has been planned"))
		} else {
			tell("sprint", p.Bold(s.text("%s is %s, in its %s phase", sprint.ID, sprint.Status, sprint.Phase))+" "+s.text("%v", sprint.Problem))
		}
		running := ""
		for _, task := range now.Tasks {
			if news := s.news(p, task.Task); news != "" {
				tell(string(task.ID), p.Bold(string(task.ID))+" "+news)
			}
			if task.State.Active() {
				running += fmt.Sprintln(task.ID, len(task.Runs))
			}
		}
		if running != shown {
			shown = running
			if err := views.ShowRunning(s.ctx); err != nil {
				s.report(err) // such as a window too small to split
			}
		}
		return nil
	})
}

func (s *session) auditorWindow(r *runner.Runner) error {
	tell := s.diary()
	s.say("The auditor's alerts appear here.")
	return (&tui.Watcher{Runner: r, StoreOnly: true}).Run(s.ctx, func(now tui.Snapshot) error {
		for _, line := range s.attention(s.palette(), now.Status) {
			tell(line, line)
		}
		return nil
	})
}

// workerWindow follows each run of a task, later replies too, until the task is cleaned.
func (s *session) workerWindow(r *runner.Runner, id state.TaskID) error {
	p := s.palette()
	task, err := r.Task(s.ctx, id)
	if err != nil {
		return err
	}
	s.say("%s", styled(p.Bold(s.text("task %s: %s", id, task.Title))))
	for seen := 0; ; {
		task, err = r.Logs(s.ctx, id, runner.LogOptions{Skip: seen, Follow: true}, func(event state.Event) error {
			return s.showEvent(s.stdout, p, event)
		})
		if err != nil {
			return err
		}
		s.writeFindings(s.stdout, p, task)
		cleanedBefore := task.State == state.Cleaned
		for seen = len(task.Runs); len(task.Runs) == seen; {
			if err = r.Store.AwaitChange(s.ctx, time.Now()); err == nil {
				task, err = r.Store.Task(id)
			}
			if err != nil || task.State == state.Cleaned && !cleanedBefore {
				return err
			}
		}
	}
}
