package tui

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

func (m *model) View() tea.View {
	view := tea.View{AltScreen: true, ReportFocus: true}
	if m.snapshot.Status == nil || m.height == 0 {
		return view
	}
	lines, below, room := m.layout()
	content := m.content()
	first := min(m.top, max(len(content)-room, 0))
	lines = append(lines, m.tabs(first, room, len(content)))
	for i := first; i < first+room; i++ {
		lines = append(lines, " ")
		if i < len(content) {
			lines[len(lines)-1] += content[i]
		}
	}
	lines = last(append(lines, below...), m.height)
	for i, line := range lines {
		lines[i] = term.Truncate(line, m.width)
	}
	view.SetContent(strings.Join(lines, "\n"))
	return view
}

// layout draws what lies above and below the pane, which gets the room that is left.
func (m *model) layout() (above, below []string, room int) {
	above = []string{m.header()}
	below = m.footer()
	if m.snapshot.Status.Record != nil && !m.zoomed {
		above = append(above, m.sprint())
	}
	if len(m.rows) > 0 && !m.zoomed {
		above = append(above, m.rule(m.Printer.Text("Tasks"), m.Printer.Text("%d of %d", m.cursor+1, len(m.rows))))
		above = append(above, m.list(max((m.height-6)*2/5, 1))...)
	} else if len(m.rows) > 0 {
		above = append(above, m.list(1)...)
	}
	if alerts := m.alerts(); len(alerts) > 0 && !m.zoomed && m.tab != tabAlerts {
		above = append(above, " "+alerts[0])
	}
	return above, below, max(m.height-len(above)-len(below)-1, 1)
}

// spread puts one text at the left edge and one at the right, cutting the first if it must.
func (m *model) spread(left, fill, right string) string {
	left = term.Truncate(left, m.width-term.Width(right)-1)
	return left + m.Palette.Dim(strings.Repeat(fill, max(m.width-term.Width(left+right), 0))) + right
}

func (m *model) rule(left, right string) string {
	if right != "" {
		right = m.Palette.Dim(" " + right + " ─")
	}
	return m.spread(m.Palette.Dim("─ ")+left+" ", "─", right)
}

func (m *model) header() string {
	p := m.Palette
	text := m.Printer.Text
	left := " " + p.Bold("deckent") + " " + p.Cyan(term.Truncate(term.Safe(filepath.Base(m.Runner.Home)), 20))
	var count [rankSettled + 1]int
	for _, r := range m.rows {
		count[r.rank]++
	}
	if count[rankAsking] > 0 {
		left += "  " + p.Yellow(text("%d waiting for you", count[rankAsking]))
	}
	if count[rankRunning] > 0 {
		left += "  " + text("%d running", count[rankRunning])
	}
	if spent := m.spent(); spent != (state.Usage{}) {
		return m.spread(left, " ", p.Dim(m.Printer.Usage(spent))+" ")
	}
	return left
}

// spent is the cost of the latest sprint, and of the other tasks in the list.
func (m *model) spent() (total state.Usage) {
	sprint := m.snapshot.Status.Record
	if sprint != nil {
		total = sprint.PlanUsage
	}
	for _, task := range m.snapshot.Status.Tasks {
		total = total.Plus(task.Usage())
	}
	for _, task := range m.snapshot.Tasks {
		if sprint == nil || task.SprintID != sprint.ID {
			total = total.Plus(task.Usage())
		}
	}
	return total
}

func (m *model) sprint() string {
	const width = 20
	p := m.Palette
	status := m.snapshot.Status
	count := status.Progress
	done := count.Done * width / max(count.Total, 1)
	failed := count.Failed * width / max(count.Total, 1)
	line := " " + m.Printer.Text("%s %s", status.Sprint.ID, status.Sprint.Status) + " " +
		p.Green(strings.Repeat("█", done)) + p.Red(strings.Repeat("▓", failed)) + p.Dim(strings.Repeat("░", width-done-failed)) +
		" " + m.Printer.Text("%d/%d passed", count.Done, count.Total)
	if count.Failed > 0 {
		line += "  " + p.Red(m.Printer.Text("%d failed", count.Failed))
	}
	return line + "  " + p.Yellow(term.Safe(status.Record.Problem))
}

func (m *model) tabs(first, room, total int) string {
	text := m.Printer.Text
	names := []string{text("Output"), text("Diff"), text("Alerts %d", len(m.snapshot.Status.Alerts)), text("Keys")}
	for i, name := range names {
		names[i] = m.Palette.Dim(" " + name + " ")
		if tab(i) == m.tab {
			names[i] = m.Palette.Bold("[" + name + "]")
		}
	}
	where := ""
	if total > room {
		where = text("%d-%d of %d", first+1, first+room, total)
	}
	return m.rule(strings.Join(names, " "), where)
}

// footer is the latest message, and then the prompt or the keys that apply.
func (m *model) footer() []string {
	var lines []string
	if m.message != "" {
		lines = wrap(m.paneWidth(), m.message)
		if most := max(m.height/3, 3); len(lines) > most { // the hint is at the end
			lines = slices.Concat(lines[:most-3], []string{"…"}, last(lines, 2))
		}
	}
	if len(m.busy) > 0 {
		lines = append(lines, m.spinner()+" "+strings.Join(slices.Sorted(maps.Values(m.busy)), ", ")+"  "+m.step)
	}
	if m.prompt != nil {
		lines = append(lines, m.promptLines()...)
	}
	for i := range lines {
		lines[i] = " " + lines[i]
	}
	return slices.Concat([]string{m.Palette.Dim(strings.Repeat("─", m.width))}, lines, []string{m.keys()})
}

func (m *model) keys() string {
	text := m.Printer.Text
	key := func(name, label string) string { return " " + m.Palette.Cyan(name) + " " + label + " " }
	switch {
	case m.prompt != nil && m.prompt.typed:
		return key("Enter", text("send")) + key("Esc", text("cancel"))
	case m.prompt != nil:
		return key("y", text("yes")) + key("n", text("no"))
	}
	left := ""
	if len(m.rows) > 0 && m.rows[0].rank == rankAsking && m.selected().rank != rankAsking {
		left = key("n", text("go to what waits"))
	}
	for _, action := range m.actions() {
		left += key(action.key, action.label)
	}
	if m.tab != tabOutput {
		left += key("o", text("output"))
	} else if m.selected().task != nil {
		left += key("d", text("diff"))
	}
	return m.spread(left, " ", key("?", text("keys"))+key("q", text("quit")))
}
