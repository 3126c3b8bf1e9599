package cli

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/state"
)

func statusCommand() command {
	return command{
		name: "status", group: groupSprints,
		summary: "show where the latest sprint stands, and which tasks collide",
		example: "status --json",
		flags:   []cli.Flag{boolFlag("watch", "keep it up to date, with the tasks outside the sprint, until Ctrl-C")},
		run: func(s *session) error {
			if s.on("watch") {
				return watchStatus(s)
			}
			b, err := s.brain()
			if err != nil {
				return err
			}
			status, err := b.Status(s.ctx)
			if err != nil {
				return err
			}
			return s.result(status, func() { s.showStatus(status) })
		},
	}
}

func (s *session) showStatus(status *brain.Status) {
	if status.Record == nil {
		s.say("no sprint has been planned")
		for _, line := range s.attention(s.palette(), status) {
			s.say("%s", styled(line))
		}
		s.hint("write DIRECTIVES.md, then run 'git deckent start'; 'git deckent list' shows single tasks")
	} else {
		cols, _ := term.Size(s.stdout)
		s.say("%s", styled(strings.Join(s.statusLines(s.palette(), status, cols, true), "\n")))
	}
	if slices.ContainsFunc(status.Alerts, func(a state.Alert) bool { return a.Source == review.ConflictSource }) {
		s.hint("see what to do about conflicts with 'git deckent conflicts'")
	}
	if status.Sprint.Status == state.SprintPaused {
		s.hint("go on with 'git deckent start --resume'")
	}
}

// statusLines draws a sprint's progress with all of its tasks, or only those at work.
func (s *session) statusLines(p term.Palette, status *brain.Status, cols int, all bool) []string {
	const width = 20
	count := status.Progress
	done := count.Done * width / max(count.Total, 1)
	failed := count.Failed * width / max(count.Total, 1)
	bar := p.Green(strings.Repeat("█", done)) + p.Red(strings.Repeat("█", failed)) + p.Dim(strings.Repeat("░", width-done-failed))
	lines := []string{s.text("%s %s %s %d/%d passed, %d running, %d blocked, %d failed", styled(p.Bold(status.Sprint.ID)),
		status.Sprint.Status, styled(bar), count.Done, count.Total, count.Active, count.Blocked, count.Failed)}
	if status.Record.Problem != "" {
		lines = append(lines, s.text("  - %v", status.Record.Problem))
	}

	agents := map[state.TaskID]state.AgentInfo{}
	for _, agent := range status.Agents {
		agents[agent.TaskID] = agent
	}
	var rows [][]string
	for _, task := range status.Tasks {
		detail := s.catalogue().Retell(strings.Join(task.Reasons(), "; "))
		verdict := s.verdictText(p, task)
		if agent, started := agents[task.ID]; task.State.Active() && started {
			detail = s.catalogue().Text(agent.CurrentAction)
			verdict = term.Duration(time.Since(agent.SpawnedAt).Truncate(time.Second))
		} else if len(task.BlockedBy) > 0 {
			detail = cmp.Or(detail, s.text("waits for %s", joinIDs(task.BlockedBy, ", ")))
		}
		if all || task.State.Active() {
			rows = append(rows, []string{p.Bold(string(task.ID)), stateText(p, task), verdict, term.Truncate(term.Safe(task.Title), 40), p.Dim(term.Safe(detail))})
		}
	}
	lines = append(lines, term.Table{Rows: rows, Flex: 4}.Lines(cols, p)...)
	if all {
		lines = append(lines, s.attention(p, status)...)
	}
	return lines
}

// attention lists a sprint's alerts, and the checkpoint at which it waits.
func (s *session) attention(p term.Palette, status *brain.Status) (lines []string) {
	for _, alert := range status.Alerts {
		lines = append(lines, p.Yellow(string(alert.Level))+" "+s.text("%v", alert.Message))
	}
	if status.Record == nil {
		return lines
	}
	if waiting := status.Record.Undecided(); waiting != nil && waiting.Status == state.CheckpointPending && !status.Record.Abandoned {
		lines = append(lines, p.Yellow(s.text("the sprint waits at its %s checkpoint; type 'git deckent checkpoint approve' or 'reject'", waiting.Phase)))
	}
	return lines
}

// followSprint prints a line for each thing that happens in a sprint, above a
// block that shows the running tasks if there is a terminal.
func (s *session) followSprint(b *brain.Brain, id string) (*state.Sprint, error) {
	live := term.NewLive(s.stderr)
	p := s.errPalette()
	defer live.Close()
	told := map[state.TaskID]string{}
	raised := map[string]bool{}
	return b.Follow(s.ctx, id, func(status *brain.Status) {
		s.ringForSprint(status)
		for _, task := range status.Tasks {
			if news := s.news(p, task); news != "" && news != told[task.ID] {
				told[task.ID] = news
				live.Println(p.Bold(string(task.ID)) + " " + news)
			}
		}
		for _, line := range s.attention(p, status) {
			if !raised[line] {
				raised[line] = true
				live.Println(line)
			}
		}
		cols, _ := term.Size(s.stderr)
		live.Show(s.statusLines(p, status, cols, false))
	})
}

// news says in a line what has become of a task, if that is worth one.
func (s *session) news(p term.Palette, task *state.Task) string {
	switch {
	case task.State == state.AwaitingInput:
		request := task.Pending()[0]
		return p.Yellow(s.text("waits for you; 'git deckent inbox' shows the %s: %s", request.Kind, request.Summary))
	case task.State == state.Paused && task.LastRun() != nil && task.LastRun().Failure != nil && !task.LastRun().Failure.ResetsAt.IsZero():
		return p.Yellow(s.text("waits until %s: %s", task.LastRun().Failure.ResetsAt.Local().Format(time.DateTime), task.Problem))
	case task.State == state.Running && task.LastRun().Attempt > 1:
		return s.text("fix %d started: %s", task.LastRun().Attempt-1, task.Title)
	case task.State == state.Running:
		return s.text("started: %s", task.Title)
	case task.State.Waiting() || task.State.Active():
		return p.Yellow(s.text("%v", task.Problem))
	case task.Verdict == "":
		return stateText(p, task) + " " + s.text("%v", task.Problem)
	}
	return strings.TrimSpace(s.verdictText(p, task) + " " + s.text("%v", strings.Join(task.Reasons(), "; ")))
}
