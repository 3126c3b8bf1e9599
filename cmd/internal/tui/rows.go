package tui

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// The order of the list: what needs the user comes first.
const (
	rankAsking = iota
	rankFailed
	rankToReview
	rankRunning
	rankWaiting
	rankSettled
)

// row is a task, or a sprint that waits at a checkpoint.
type row struct {
	id    string
	rank  int
	task  *runner.View
	phase string // of the checkpoint
}

func rowsOf(snapshot Snapshot) (rows []row) {
	if sprint := snapshot.Status.Record; sprint != nil && !sprint.Abandoned {
		if waiting := sprint.Undecided(); waiting != nil && waiting.Status == state.CheckpointPending {
			rows = append(rows, row{id: sprint.ID, rank: rankAsking, phase: waiting.Phase})
		}
	}
	for _, task := range snapshot.Tasks {
		rows = append(rows, row{id: string(task.ID), rank: rankOf(task.Task), task: task})
	}
	slices.SortStableFunc(rows, func(a, b row) int { return a.rank - b.rank })
	return rows
}

// rankOf goes by the record alone, so that rows do not jump when git answers.
func rankOf(task *state.Task) int {
	switch {
	case task.State == state.AwaitingInput:
		return rankAsking
	case task.State.Active():
		return rankRunning
	case task.State.Waiting(), task.State == state.Open:
		return rankWaiting
	case task.State == state.Done, task.State == state.Cancelled:
		return rankSettled
	case task.Status == state.StatusNoGo, task.State == state.CleanupFailed:
		return rankFailed
	}
	return rankToReview
}

// request returns the oldest request that waits in a row, if any.
func (r row) request() *state.Request {
	if r.task == nil || len(r.task.Pending()) == 0 {
		return nil
	}
	return &r.task.Pending()[0]
}

// list draws as many rows as there is room for, around the selected one.
func (m *model) list(room int) []string {
	cells := make([][]string, len(m.rows))
	for i, r := range m.rows {
		marker := " "
		id := r.id
		if i == m.cursor {
			marker = m.Palette.Cyan("▌")
			id = m.Palette.Bold(id)
		}
		cells[i] = append([]string{marker + m.icon(r) + " " + id}, m.describe(r)...)
	}
	lines := term.Table{Rows: cells, Flex: 2}.Lines(m.width-1, m.Palette)
	first := max(min(m.cursor-room/2, len(lines)-room), 0)
	return lines[first:min(first+room, len(lines))]
}

func (m *model) spinner() string {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	return m.Palette.Cyan(string(frames[m.frame%len(frames)]))
}

func (m *model) icon(r row) string {
	p := m.Palette
	if m.busy[r.id] != "" {
		return m.spinner()
	}
	return [...]string{
		rankAsking: p.Yellow("?"), rankFailed: p.Red("✗"), rankToReview: p.Green("●"),
		rankRunning: m.spinner(), rankWaiting: p.Dim("○"), rankSettled: p.Dim("·"),
	}[r.rank]
}

// describe gives a row's state, title and standing.
func (m *model) describe(r row) []string {
	p := m.Palette
	text := m.Printer.Text
	task := r.task
	if task == nil {
		return []string{p.Yellow("CHECKPOINT"), text("the %s checkpoint", r.phase), ""}
	}
	var notes []string
	note := func(applies bool, words string) {
		if applies {
			notes = append(notes, words)
		}
	}
	switch request, run := r.request(), task.LastRun(); {
	case request != nil:
		note(true, p.Yellow(text("%s", request.Kind)))
	case task.State.Active() && run != nil:
		note(true, p.Dim(term.Duration(time.Since(run.StartedAt).Truncate(time.Second))))
	case task.State.Waiting() && len(task.BlockedBy) > 0:
		note(true, p.Dim(text("waits for %s", task.BlockedBy[0])))
	default:
		note(task.Broken != "", p.Red(text("broken")))
		note(task.Stale, p.Yellow(text("stale")))
		note(task.Landed, p.Green(text("landed")))
		note(task.Verdict != "" && !task.Landed, m.Printer.Verdict(task.Task))
		note(task.Size.Added+task.Size.Removed > 0, p.Dim(text("+%d -%d", task.Size.Added, task.Size.Removed)))
	}
	return []string{m.Printer.State(task.Task), cmp.Or(term.Safe(task.Title), "-"), strings.Join(notes, " ")}
}
