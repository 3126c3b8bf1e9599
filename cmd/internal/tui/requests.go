package tui

import (
	"maps"
	"slices"
	"strconv"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/state"
)

// armAfter is how long a request is on show before a key can answer it, so that
// a key meant for one request does not approve the next.
const armAfter = 300 * time.Millisecond

// asking is the request or checkpoint of the selected row.
type asking struct {
	id    string
	since time.Time
	armed bool
	// begun is true once the pane has been turned to the request's first line.
	begun bool
	// zoomed is true if the pane was zoomed for this request alone.
	zoomed bool
}

type armed time.Time

func (m *model) arm() tea.Cmd {
	r := m.selected()
	id := ""
	if request := r.request(); request != nil {
		id = request.ID
	} else if r.phase != "" {
		id = r.id + " " + r.phase
	}
	if id == m.asking.id {
		return nil
	}
	if m.asking.zoomed {
		m.zoomed = false
	}
	m.asking = (asking{id: id})
	if id == "" {
		return nil
	}
	since := time.Now()
	m.asking.since = since
	return tea.Tick(armAfter, func(time.Time) tea.Msg { return armed(since) })
}

// approve first shows the request, unless the user has had all of it before them.
func (m *model) approve(r row) {
	_, _, room := m.layout()
	first, end := m.position()
	length := len(m.ending())
	if m.tab == tabOutput && first == end && (length <= room || m.asking.begun) {
		m.decide(r, true)
		return
	}
	m.message = m.Printer.Text("read the request to its end (Space turns the page), then press 'a' again")
	if m.tab != tabOutput || !m.asking.begun {
		if !m.zoomed && length >= room {
			m.zoomed = true
			m.asking.zoomed = true
		}
		m.tab = tabOutput
		m.asking.begun = true
		m.top = len(m.content()) - length
	}
}

func (m *model) decide(r row, approved bool) {
	name := m.asking.id
	m.start(r, m.Printer.Text("replying to %s", r.id), func() (_ state.Message, err error) {
		if request := r.request(); request != nil {
			_, err = m.Runner.Respond(m.ctx, *request, state.Reply{Approved: approved})
		} else if _, err = brain.New(m.Runner).Decide(r.id, r.phase, approved); !approved {
			return state.Say("the sprint is paused; go on with 'git deckent start --resume'"), err
		}
		if approved {
			return state.Say("approved %s", name), err
		}
		return state.Say("rejected %s", name), err
	})
}

func (m *model) answer(r row) {
	m.open(tabOutput)
	m.askFields(r, r.request().Questions, map[string]string{})
}

func (m *model) askFields(r row, fields []state.Field, answers map[string]string) {
	if len(fields) == 0 {
		request := *r.request()
		reply := state.Reply{Answers: maps.Clone(answers)}
		m.start(r, m.Printer.Text("replying to %s", r.id), func() (state.Message, error) {
			_, err := m.Runner.Respond(m.ctx, request, reply)
			return state.Say("answered %s", request.ID), err
		})
		return
	}
	field := fields[0]
	question := m.Printer.Text("%s", field.Text)
	for i, option := range field.Options {
		question += m.Printer.Text("  %d. %s", i+1, option)
	}
	m.askText(question, field.Secret, func(text string) {
		answers[field.ID] = Choose(field, text)
		m.askFields(r, fields[1:], answers)
	})
}

// Choose returns the option whose number was typed, or else the text itself.
func Choose(field state.Field, typed string) string {
	if n, err := strconv.Atoi(typed); err == nil && n >= 1 && n <= len(field.Options) && !slices.Contains(field.Options, typed) {
		return field.Options[n-1]
	}
	return typed
}
