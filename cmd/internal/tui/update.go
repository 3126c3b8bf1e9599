package tui

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

// tickEvery paces the spinner and the live output.
const tickEvery = 120 * time.Millisecond

type (
	tick     struct{}
	notice   string
	progress string
)

func (m *model) Init() tea.Cmd { return nil }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width = msg.Width
		m.height = msg.Height
	case tea.KeyPressMsg:
		cmd = m.press(msg)
	case tea.FocusMsg: // the user may have edited or landed something elsewhere
		m.refresh()
	case Snapshot:
		m.show(msg)
		// Bubble Tea misses a resize while it starts, which is when tmux attaches.
		// Asking it to look again would race with its own watch.
		if cols, rows := term.Size(m.Output); cols > 0 && (cols != m.width || rows != m.height) {
			cmd = func() tea.Msg { return tea.WindowSizeMsg{Width: cols, Height: rows} }
		}
	case tick:
		m.frame = m.frame + 1
		m.ticking = false
		m.log.due = true
	case logRead:
		m.log.add(msg)
	case diffRead:
		m.diff.set(msg)
	case armed:
		m.asking.armed = m.asking.armed || m.asking.since.Equal(time.Time(msg))
	case notice:
		m.tell(string(msg))
	case progress:
		m.step = string(msg)
	case outcome:
		m.finish(msg)
	default:
		if m.prompt != nil && m.prompt.typed { // a paste is text, and never a row of keys
			m.prompt.input, cmd = m.prompt.input.Update(msg)
		}
	}
	if m.leaving && len(m.busy) == 0 {
		return m, tea.Quit
	}
	m.readLog()
	m.readDiff()
	return m, tea.Batch(cmd, m.arm(), m.animate())
}

func (m *model) refresh() {
	m.watcher.Refresh()
	m.diff.stamp = ""
}

// tell adds to what the user is told until the next key.
func (m *model) tell(text string) { m.message = strings.TrimSpace(m.message + "\n" + text) }

// show takes in a new snapshot. The selection stays on its task, wherever that moves.
func (m *model) show(snapshot Snapshot) {
	selected := m.selected().id
	m.snapshot = snapshot
	m.rows = rowsOf(snapshot)
	m.log.due = true
	if i := slices.IndexFunc(m.rows, func(r row) bool { return r.id == selected }); i >= 0 {
		m.cursor = i
	} else {
		m.choose(m.cursor)
	}
	m.Printer.Ring(snapshot)
}

func (m *model) selected() row {
	if m.cursor < len(m.rows) {
		return m.rows[m.cursor]
	}
	return row{}
}

func (m *model) choose(index int) {
	m.cursor = max(min(index, len(m.rows)-1), 0)
	m.open(m.tab)
}

// animate ticks only while something moves.
func (m *model) animate() tea.Cmd {
	running := func(r row) bool { return r.task != nil && r.task.State == state.Running }
	if m.ticking || len(m.busy) == 0 && !slices.ContainsFunc(m.rows, running) {
		return nil
	}
	m.ticking = true
	return tea.Tick(tickEvery, func(time.Time) tea.Msg { return tick{} })
}

func (m *model) press(msg tea.KeyPressMsg) tea.Cmd {
	key := msg.String()
	if m.snapshot.Status == nil && key != "q" && key != "ctrl+c" {
		return nil // nothing is on show yet
	}
	if m.prompt != nil {
		return m.typeInto(msg)
	}
	m.message = ""
	switch key {
	case "ctrl+c":
		return tea.Quit
	case "ctrl+z":
		return tea.Suspend
	case "q":
		m.leaving = true
		m.message = m.Printer.Text("leaving once this is done; Ctrl-C interrupts it")
	case "up", "k":
		m.choose(m.cursor - 1)
	case "down", "j":
		m.choose(m.cursor + 1)
	case "n":
		waiting := 0
		for waiting < len(m.rows) && m.rows[waiting].rank == rankAsking {
			waiting++
		}
		if m.cursor+1 < waiting {
			m.choose(m.cursor + 1)
		} else {
			m.choose(0)
		}
	case "R":
		m.refresh()
	default:
		if !m.movePane(key) {
			m.act(key)
		}
	}
	return nil
}
