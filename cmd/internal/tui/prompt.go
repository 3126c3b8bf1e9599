package tui

import (
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
)

// prompt takes all keys until it has a line of text, or a yes or no. It acts on
// the row that it was opened for, whatever has been selected since.
type prompt struct {
	question string
	typed    bool
	input    textinput.Model
	accept   func(text string)
}

func (m *model) confirm(question string, yes func()) {
	m.prompt = &prompt{question: question, accept: func(string) { yes() }}
}

func (m *model) askText(question string, secret bool, accept func(string)) {
	input := textinput.New()
	input.SetStyles(textinput.Styles{})
	input.KeyMap.Paste.SetEnabled(false) // the terminal pastes; this would run a clipboard program
	if secret {
		input.EchoMode = textinput.EchoPassword
	}
	input.Focus()
	m.prompt = &prompt{question: question, typed: true, input: input, accept: accept}
}

func (m *model) typeInto(msg tea.KeyPressMsg) (cmd tea.Cmd) {
	asked := m.prompt
	key := msg.String()
	switch {
	case !asked.typed:
		m.prompt = nil
		if strings.EqualFold(key, "y") {
			asked.accept("")
		}
	case key == "esc", key == "ctrl+c":
		m.prompt = nil
		m.message = ""
	case key != "enter":
		asked.input, cmd = asked.input.Update(msg)
	case strings.TrimSpace(asked.input.Value()) != "":
		m.prompt = nil
		m.message = ""
		m.sent = asked
		asked.accept(strings.TrimSpace(asked.input.Value()))
		m.sent = nil
	}
	return cmd
}

func (m *model) promptLines() []string {
	lines := wrap(m.paneWidth(), m.Palette.Bold(m.prompt.question))
	if m.prompt.typed {
		m.prompt.input.SetWidth(max(m.paneWidth()-3, 1))
		lines = append(lines, m.prompt.input.View())
	}
	return lines
}
