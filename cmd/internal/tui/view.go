package tui

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

// layout is what lies above and below the pane, which gets the room that is left.
type layout struct {
	above, below []string
	window
}

func (m *model) View() tea.View {
	view := tea.View{AltScreen: true, ReportFocus: true}
	if m.status == nil || m.height == 0 {
		return view
	}
	screen := m.layout()
	lines := append(slices.Clone(screen.above), tabs(m.Style, m.width, m.pane.tab, len(m.status.Alerts), screen.window))
	for i := screen.first; i < screen.first+screen.room; i++ {
		line := " "
		if i < len(screen.content) {
			line += screen.content[i]
		}
		lines = append(lines, line)
	}
	lines = last(append(lines, screen.below...), m.height)
	for i, line := range lines {
		lines[i] = term.Truncate(line, m.width)
	}
	view.SetContent(strings.Join(lines, "\n"))
	return view
}

func (m *model) layout() layout {
	s := m.Style
	above := []string{header(s, m.width, m.Home, m.status)}
	if sprint := m.status.Record; sprint != nil && !m.pane.zoomed {
		why := s.Yellow(s.Text("%v", cmp.Or(sprint.Problem, sprint.Why)))
		above = append(above, " "+show.Sprint(s, sprint.ID, sprint.Standing, m.status.Counts)+"  "+why)
	}
	if rows := len(m.list.rows); rows > 0 && !m.pane.zoomed {
		above = append(above, rule(s, m.width, s.Text("Tasks"), s.Text("%d of %d", m.list.cursor+1, rows)))
		above = append(above, m.list.lines(s, m.width-1, max((m.height-7)*2/5, 1), spinner(s, m.frame), m.busy)...)
	} else if rows > 0 {
		above = append(above, m.list.lines(s, m.width-1, 1, spinner(s, m.frame), m.busy)[1]) // the selected row alone
	}
	var alerts []string
	for _, alert := range slices.Backward(m.status.Alerts) {
		alerts = append(alerts, show.Alert(s, alert))
	}
	if len(alerts) > 0 && !m.pane.zoomed && m.pane.tab != tabAlerts {
		above = append(above, " "+alerts[0])
	}

	screen := layout{above: above, below: m.footer()}
	screen.content = m.pane.content(s, m.list.selected(), alerts, paneWidth(m.width))
	screen.room = max(m.height-len(screen.above)-len(screen.below)-1, 1)
	screen.first = min(m.pane.top, screen.lastFirst())
	return screen
}

func spinner(s show.Style, frame int) string {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	return s.Cyan(string(frames[frame%len(frames)]))
}

// spread puts one text at the left edge and one at the right, cutting the first if it must.
func spread(s show.Style, width int, left, fill, right string) string {
	left = term.Truncate(left, width-term.Width(right)-1)
	return left + s.Dim(strings.Repeat(fill, max(width-term.Width(left+right), 0))) + right
}

func rule(s show.Style, width int, left, right string) string {
	if right != "" {
		right = s.Dim(" " + right + " ─")
	}
	return spread(s, width, s.Dim("─ ")+left+" ", "─", right)
}

func header(s show.Style, width int, home string, now *ops.Status) string {
	counts := ops.Counts{Working: now.Counts.Working + now.SingleCounts.Working, NeedsYou: now.Counts.NeedsYou + now.SingleCounts.NeedsYou}
	if now.Checkpoint != nil {
		counts.NeedsYou++
	}
	left := " " + s.Bold("deckent") + " " + s.Cyan(term.Truncate(term.Safe(filepath.Base(home)), 20)) + "  " + show.Counts(s, counts)

	var spent state.Usage // by the latest sprint, and by the other tasks in the list
	if now.Record != nil {
		spent = now.Record.PlanUsage
	}
	for _, task := range slices.Concat(now.SprintTasks, now.SingleTasks) {
		spent = spent.Plus(task.Usage())
	}
	if spent == (state.Usage{}) {
		return left
	}
	return spread(s, width, left, " ", show.Usage(s, spent)+" ")
}

func tabs(s show.Style, width int, current tab, alerts int, shown window) string {
	names := []string{s.Text("Output"), s.Text("Diff"), s.Text("Alerts %d", alerts), s.Text("Keys")}
	for i, name := range names {
		names[i] = s.Dim(" " + name + " ")
		if tab(i) == current {
			names[i] = s.Bold("[" + name + "]")
		}
	}
	where := ""
	if len(shown.content) > shown.room {
		where = s.Text("%d-%d of %d", shown.first+1, shown.first+shown.room, len(shown.content))
	}
	return rule(s, width, strings.Join(names, " "), where)
}

// footer is the latest message, and then the prompt or the keys that apply.
func (m *model) footer() []string {
	var lines []string
	if m.message != "" {
		lines = wrap(paneWidth(m.width), m.message)
		if most := max(m.height/3, 3); len(lines) > most { // the hint is at the end
			lines = slices.Concat(lines[:most-3], []string{"…"}, last(lines, 2))
		}
	}
	if len(m.busy) > 0 {
		lines = append(lines, spinner(m.Style, m.frame)+" "+strings.Join(slices.Sorted(maps.Values(m.busy)), ", ")+"  "+m.step)
	}
	if m.prompt != nil {
		lines = append(lines, m.prompt.lines(m.Style, paneWidth(m.width))...)
	}
	for i := range lines {
		lines[i] = " " + lines[i]
	}
	return slices.Concat([]string{m.Style.Dim(strings.Repeat("─", m.width))}, lines, []string{m.keys()})
}

func (m *model) keys() string {
	s := m.Style
	key := func(name, label string) string { return " " + s.Cyan(name) + " " + label + " " }
	switch {
	case m.prompt != nil && m.prompt.typed:
		return key("Enter", s.Text("send")) + key("Esc", s.Text("cancel"))
	case m.prompt != nil:
		return key("y", s.Text("yes")) + key("n", s.Text("no"))
	}
	left := ""
	if m.list.count(groupAsking) > 0 && m.list.selected().group != groupAsking {
		left = key("n", s.Text("go to what waits"))
	}
	for _, action := range m.actions() {
		left += key(action.key, action.label)
	}
	if m.pane.tab != tabOutput {
		left += key("o", s.Text("output"))
	} else if m.list.selected().task != nil {
		left += key("d", s.Text("diff"))
	}
	return spread(s, m.width, left, " ", key("?", s.Text("keys"))+key("q", s.Text("quit")))
}
