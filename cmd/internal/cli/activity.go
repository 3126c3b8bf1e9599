package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

// showEvent prints one event of a run for a person to read.
func (s *session) showEvent(w io.Writer, p term.Palette, event state.Event) error {
	var text string
	switch e := event.Params; event.Type {
	case state.EventStarted:
		text = p.Dim(s.text("%s started", e.Name))
	case state.EventOutput:
		text = term.SafeBlock(e.Text)
	case state.EventMessage:
		text = term.SafeBlock(e.Text)
	case state.EventCommand:
		text = s.commandText(p, e)
	case state.EventFile:
		text = p.Cyan(s.text("edit ")) + term.Safe(strings.Join(e.Paths, ", "))
		if e.Status == state.StepStarted {
			return nil
		} else if e.Status == state.StepFailed || e.Status == state.StepRejected {
			text += " " + p.Red(s.text("(%s)", e.Status))
		}
	case state.EventTool:
		text = p.Dim(term.Truncate(s.text("%s %s", e.Name, e.Text), 200))
	case state.EventRequest:
		text = s.requestText(p, e.Request)
	case state.EventFallback:
		text = p.Yellow(s.text("falling back on codex exec: %s", e.Text))
	case state.EventCheck:
		switch e.Status {
		case state.StepStarted:
			text = p.Cyan(s.text("check %s: ", e.Name)) + term.Safe(e.Command)
		case state.StepPassed:
			text = p.Green(s.text("check %s passed", e.Name))
		default:
			text = p.Red(s.text("check %s failed (%s)", e.Name, e.Text))
		}
	case state.EventWarning:
		text = p.Yellow(s.text("warning:")) + " " + term.SafeBlock(s.catalogue().Retell(e.Text))
	case state.EventError:
		text = p.Red(term.SafeBlock(s.catalogue().Retell(e.Text)))
	case state.EventFinished:
		text = p.Dim(strings.TrimSpace(s.text("ended as %s %s", e.Status, e.Verdict)))
	}
	if text == "" {
		return nil
	}
	_, err := fmt.Fprintln(w, strings.TrimSuffix(text, "\n"))
	return err
}

func (s *session) commandText(p term.Palette, e state.EventParams) string {
	var text strings.Builder
	if e.Status == state.StepStarted {
		return p.Cyan("$ ") + term.Safe(e.Command)
	}
	writeIndented(&text, p, strings.TrimRight(e.Text, "\n"))
	if e.Status != state.StepPassed {
		text.WriteString(p.Red(s.text("    %s: %s", e.Status, term.Truncate(term.Safe(e.Command), 100))))
	}
	return text.String()
}

func (s *session) requestText(p term.Palette, request *state.Request) string {
	switch {
	case request == nil, request.By == "policy":
		return ""
	case request.Status == state.RequestPending:
		return p.Yellow(s.text("%v %s:", request.Kind, request.ID)) + " " + term.Safe(request.Summary)
	case request.Status != state.RequestDelivered:
		return p.Dim(s.text("%v %s: %s", request.Kind, request.ID, request.Status))
	case request.Kind == state.Question:
		return p.Dim(s.text("answered: %s", request.Summary))
	case request.Reply.Approved:
		return p.Dim(s.text("approved by %s: %s", request.By, request.Summary))
	}
	return p.Dim(s.text("rejected: %s", request.Summary))
}
