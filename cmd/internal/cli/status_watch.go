package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/cmd/internal/tui"
	"github.com/git-deckent/git-deckent/state"
)

// watchStatus redraws the status in a terminal. Elsewhere it prints it again when it has changed.
func watchStatus(s *session) error {
	r, err := s.open()
	if err != nil {
		return err
	}
	live := term.NewLive(s.stdout)
	p := s.palette()
	defer live.Close()
	redraws := term.IsTerminal(s.stdout) && os.Getenv("TERM") != "dumb" && !s.on("json")
	var told string
	return (&tui.Watcher{Runner: r}).Run(s.ctx, func(now tui.Snapshot) (err error) {
		s.ringForChanges(now)
		switch news := s.gist(now); {
		case redraws:
			live.Show(s.watchLines(p, now))
		case news == told:
		case s.on("json"):
			told = news
			err = json.NewEncoder(s.stdout).Encode(now.Status)
		default:
			told = news
			_, err = fmt.Fprintf(s.stdout, "%s\n%s\n\n", time.Now().Format(time.TimeOnly), strings.Join(s.watchLines(p, now), "\n"))
		}
		return err
	})
}

// gist is a snapshot without its clocks.
func (s *session) gist(now tui.Snapshot) string {
	gist := fmt.Sprintln(now.Status.Sprint, now.Status.Progress, s.attention(term.Palette{}, now.Status))
	for _, task := range now.Tasks {
		gist += fmt.Sprintln(task.ID, task.State, task.Verdict, len(task.Runs), len(task.Requests), task.Problem)
	}
	return gist
}

// watchLines draws the sprint, and below it the tasks that are not in it.
func (s *session) watchLines(p term.Palette, now tui.Snapshot) []string {
	cols, _ := term.Size(s.stdout)
	lines := s.attention(p, now.Status)
	if now.Status.Record != nil {
		lines = s.statusLines(p, now.Status, cols, true)
	}
	var rows [][]string
	for _, task := range now.Tasks {
		if !slices.ContainsFunc(now.Status.Tasks, func(t *state.Task) bool { return t.ID == task.ID }) {
			rows = append(rows, []string{p.Bold(string(task.ID)), stateText(p, task.Task), s.verdictText(p, task.Task), term.Safe(task.Title)})
		}
	}
	lines = append(lines, term.Table{Rows: rows, Flex: 3}.Lines(cols, p)...)
	if len(lines) == 0 {
		return []string{s.text("there is no task yet")}
	}
	return lines
}

// ringForChanges rings for what waits, and for a sprint that ends while it is watched.
func (s *session) ringForChanges(now tui.Snapshot) {
	for _, task := range now.Tasks {
		s.ringForTasks([]*state.Task{task.Task})
	}
	if sprint := now.Status.Record; sprint != nil && (sprint.Status.Running() || sprint.ID == s.watched) {
		s.watched = sprint.ID
		s.ringForSprint(now.Status)
	}
}
