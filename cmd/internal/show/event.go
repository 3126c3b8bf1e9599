package show

import (
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

// Event is the lines for one event of a run, which may be none.
func Event(s Style, event state.Event) string {
	text := eventText(s, event)
	if text == "" {
		return ""
	}
	return strings.TrimSuffix(text, "\n") + "\n"
}

func eventText(s Style, event state.Event) string {
	switch e := event.Params; event.Type {
	case state.EventStarted:
		return s.Dim(s.Text("%s started", e.Name))
	case state.EventOutput, state.EventMessage:
		return term.SafeBlock(e.Text)
	case state.EventCommand:
		return commandStep(s, e)
	case state.EventFile:
		return editStep(s, e)
	case state.EventTool:
		return s.Dim(term.Truncate(s.Text("%s %s", e.Name, e.Text), 200))
	case state.EventRequest:
		return RequestStatus(s, e.Request)
	case state.EventFallback:
		return s.Yellow(s.Text("falling back on codex exec: %s", e.Text))
	case state.EventCheck:
		return checkStep(s, e)
	case state.EventWarning:
		return s.Yellow(s.Text("warning:")) + " " + term.SafeBlock(s.Words.Retell(e.Text))
	case state.EventError:
		return s.Red(term.SafeBlock(s.Words.Retell(e.Text)))
	case state.EventFinished:
		return s.Dim(s.Text("ended:")) + " " + Standing(s, ops.StandingAtEnd(e))
	}
	return ""
}

func commandStep(s Style, e state.EventParams) string {
	if e.Status == state.StepStarted {
		return s.Cyan("$ ") + term.Safe(e.Command)
	}
	text := Output(s, strings.TrimRight(e.Text, "\n"))
	if e.Status != state.StepPassed {
		text += s.Red(s.Text("    %s: %s", e.Status, term.Truncate(term.Safe(e.Command), 100)))
	}
	return text
}

func editStep(s Style, e state.EventParams) string {
	text := s.Cyan(s.Text("edit ")) + term.Safe(strings.Join(e.Paths, ", "))
	switch e.Status {
	case state.StepStarted:
		return ""
	case state.StepFailed, state.StepRejected:
		return text + " " + s.Red(s.Text("(%s)", e.Status))
	}
	return text
}

func checkStep(s Style, e state.EventParams) string {
	switch e.Status {
	case state.StepStarted:
		return s.Cyan(s.Text("check %s: ", e.Name)) + term.Safe(e.Command)
	case state.StepPassed:
		return s.Green(s.Text("check %s passed", e.Name))
	}
	return s.Red(s.Text("check %s failed (%s)", e.Name, e.Text))
}
