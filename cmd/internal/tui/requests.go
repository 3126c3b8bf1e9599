package tui

import (
	"context"
	"maps"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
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

// follow starts over if the selected row asks something else than before.
func (a *asking) follow(r row, p *pane) tea.Cmd {
	id := ""
	if request := r.request(); request != nil {
		id = request.ID
	} else if r.phase != "" {
		id = r.id + " " + r.phase
	}
	if id == a.id {
		return nil
	}
	if a.zoomed {
		p.zoomed = false
	}
	since := time.Now()
	*a = asking{id: id, since: since}
	if id == "" {
		return nil
	}
	return tea.Tick(armAfter, func(time.Time) tea.Msg { return armed(since) })
}

// approve first shows the request, unless the user has had all of it before them.
func approve(m *model, r row) {
	shown := m.layout().window
	length := len(ending(m.Style, r, paneWidth(m.width)))
	if m.pane.tab == tabOutput && shown.first == shown.lastFirst() && (length <= shown.room || m.asking.begun) {
		decide(m, r, true)
		return
	}
	m.message = m.Style.Text("read the request to its end (Space turns the page), then press 'a' again")
	if m.pane.tab != tabOutput || !m.asking.begun {
		if !m.pane.zoomed && length >= shown.room {
			m.pane.zoomed = true
			m.asking.zoomed = true
		}
		m.pane.tab = tabOutput
		m.asking.begun = true
		m.pane.top = len(m.layout().content) - length
	}
}

func decide(m *model, r row, approved bool) {
	name := m.asking.id
	m.start(r, "replying to %s", func(ctx context.Context, c *ops.Caller) (_ state.Message, err error) {
		if r.task != nil {
			_, err = ops.RespondTo(ctx, c, r.id, name, state.Reply{Approved: approved})
		} else {
			_, err = ops.DecideCheckpoint(ctx, c, r.id, state.Checkpoint{Phase: r.phase, At: r.askedAt}, approved)
		}
		switch {
		case approved:
			return state.Say("approved %s", name), err
		case r.task == nil:
			return state.Say("the sprint is paused; go on with 'git deckent start --resume'"), err
		}
		return state.Say("rejected %s", name), err
	})
}

func rejectWithReason(m *model, r row) {
	name := m.asking.id
	m.prompt = askForText(m.Style.Text("Why not?"), false, func(why string) {
		m.start(r, "replying to %s", func(ctx context.Context, c *ops.Caller) (state.Message, error) {
			_, err := ops.RespondTo(ctx, c, r.id, name, state.Reply{Reason: why})
			return state.Say("rejected %s", name), err
		})
	})
}

func answer(m *model, r row) {
	m.pane.open(tabOutput)
	askFields(m, r, r.request().Questions, map[string]string{})
}

func askFields(m *model, r row, fields []state.Field, answers map[string]string) {
	if len(fields) == 0 {
		reply := state.Reply{Answers: maps.Clone(answers)}
		m.start(r, "replying to %s", func(ctx context.Context, c *ops.Caller) (state.Message, error) {
			_, err := ops.RespondTo(ctx, c, r.id, r.request().ID, reply)
			return state.Say("answered %s", r.request().ID), err
		})
		return
	}
	field := fields[0]
	question := term.Safe(field.Text)
	for i, option := range field.Options {
		question += m.Style.Text("  %d. %s", i+1, option)
	}
	m.prompt = askForText(question, field.Secret, func(text string) {
		answers[field.ID] = show.ChosenOption(field, text)
		askFields(m, r, fields[1:], answers)
	})
}
