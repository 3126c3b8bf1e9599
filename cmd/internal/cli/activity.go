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
	case state.EventCommand:
		text = p.Cyan("$ ") + term.Safe(e.Command)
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
		text = p.Yellow(s.text("warning:")) + " " + term.SafeBlock(e.Text)
	case state.EventError:
		text = p.Red(term.SafeBlock(e.Text))
	case state.EventFinished:
		text = p.Dim(strings.TrimSpace(s.text("ended as %s %s", e.Status, e.Verdict)))
	default:
		return nil
	}
	_, err := fmt.Fprintln(w, strings.TrimSuffix(text, "\n"))
	return err
}
