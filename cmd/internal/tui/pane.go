package tui

import (
	"math"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// tab is what the pane shows.
type tab int

const (
	tabOutput tab = iota
	tabDiff
	tabAlerts
	tabHelp
)

// atEnd is the position of a pane that follows its last line.
const atEnd = math.MaxInt

func (m *model) open(t tab) {
	m.tab = t
	m.top = 0
	if t == tabOutput {
		m.top = atEnd
	}
}

// movePane reports whether the key is one of the pane's.
func (m *model) movePane(key string) bool {
	_, _, room := m.layout()
	switch key {
	case "o":
		m.open(tabOutput)
	case "d":
		m.open(tabDiff)
	case "!":
		m.open(tabAlerts)
	case "?":
		m.open(tabHelp)
	case "tab":
		m.open((m.tab + 1) % tabHelp)
	case "esc":
		m.zoomed = false
		m.open(tabOutput)
	case "z":
		m.zoomed = !m.zoomed
	case "pgdown", "space":
		m.scroll(max(room-1, 1))
	case "pgup", "b":
		m.scroll(-max(room-1, 1))
	case "J":
		m.scroll(1)
	case "K":
		m.scroll(-1)
	case "g", "home":
		m.top = 0
	case "G", "end":
		m.top = atEnd
	default:
		return false
	}
	return true
}

func (m *model) scroll(by int) {
	first, end := m.position()
	m.top = max(first+by, 0)
	if m.top >= end {
		m.top = atEnd
	}
}

// position returns the pane's first line, and what that is at the very end.
func (m *model) position() (first, end int) {
	_, _, room := m.layout()
	end = max(len(m.content())-room, 0)
	return min(m.top, end), end
}

func (m *model) paneWidth() int { return m.width - 2 }

func (m *model) content() []string {
	width := m.paneWidth()
	r := m.selected()
	switch {
	case m.tab == tabHelp:
		return wrap(width, m.help()...)
	case m.tab == tabAlerts && len(m.snapshot.Status.Alerts) == 0:
		return []string{m.Palette.Dim(m.Printer.Text("no alerts"))}
	case m.tab == tabAlerts:
		return wrap(width, m.alerts()...)
	case r.task == nil:
		return m.ending()
	case m.tab == tabDiff:
		return m.diff.fit(width)
	}
	return slices.Concat(m.log.fit(width), m.ending())
}

// ending follows the output: what the row asks of the user, or how it ended.
func (m *model) ending() []string {
	p := m.Palette
	text := m.Printer.Text
	r := m.selected()
	var block string
	switch request := r.request(); {
	case r.id == "":
		return wrap(m.paneWidth(), "", text("There is no task yet. In another terminal, type one of these:"), "",
			"  "+p.Cyan("git deckent run PROMPT")+"   "+text("one task"),
			"  "+p.Cyan("git deckent start")+"        "+text("the tasks of DIRECTIVES.md"))
	case r.task == nil:
		block = text("%s waits at its %s checkpoint", r.id, r.phase)
	case request != nil:
		block = m.Printer.Request(*request)
	case r.task.State.Active():
		return nil
	default:
		block = p.Bold(term.Safe(r.task.Title)) + "\n" + m.Printer.Findings(r.task.Task)
		if remedy := runner.Remedy(r.task.Task); remedy.Format != "" {
			block += text(remedy.Format, remedy.Args...)
		}
	}
	bar := p.Dim("│ ")
	if r.rank == rankAsking {
		bar = p.Yellow("┃ ")
	}
	lines := wrap(m.paneWidth()-2, strings.TrimRight(block, "\n"))
	for i := range lines {
		lines[i] = bar + lines[i]
	}
	return lines
}

// alerts lists the newest first.
func (m *model) alerts() (lines []string) {
	for _, alert := range slices.Backward(m.snapshot.Status.Alerts) {
		paint := m.Palette.Yellow
		if alert.Level == state.AlertCritical {
			paint = m.Palette.Red
		}
		lines = append(lines, paint(term.Safe(string(alert.Level)))+" "+term.Safe(alert.Message))
	}
	return lines
}

func (m *model) help() []string {
	text := m.Printer.Text
	rows := [][]string{
		{"a", text("approve, or answer"), "↑ ↓ k j", text("choose a task")},
		{"x", text("reject"), "n", text("next that needs you")},
		{"r", text("reply to the agent"), "o d ! Tab", text("output, diff, alerts")},
		{"s", text("stop"), "Space b", text("a page down, up")},
		{"v", text("verify again"), "J K", text("a line down, up")},
		{"l", text("land; asks first"), "g G", text("start, end")},
		{"c", text("clean; asks first"), "z", text("zoom the pane")},
		{"R", text("ask git again"), "q", text("quit; tasks go on")},
	}
	for _, cells := range rows {
		cells[0], cells[2] = m.Palette.Cyan(cells[0]), "    "+m.Palette.Cyan(cells[2])
	}
	return term.Table{Rows: rows, Flex: -1}.Lines(0, m.Palette)
}
