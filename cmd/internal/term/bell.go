package term

import (
	"io"
	"os"
)

// Bell calls the user back to a terminal. Its zero value is ready for use.
type Bell struct{ rung map[string]bool }

// Ring sends the text as a desktop notification (OSC 9, which a terminal shows or
// ignores) and rings the bell. It does so once for each event, and only if w is a
// capable terminal.
func (b *Bell) Ring(w io.Writer, event, text string) {
	if b.rung[event] || !IsTerminal(w) || os.Getenv("TERM") == "dumb" {
		return
	}
	if b.rung == nil {
		b.rung = map[string]bool{}
	}
	b.rung[event] = true
	// The prefix also keeps a leading number from being taken for a command.
	_, _ = io.WriteString(w, "\x1b]9;git-deckent: "+Truncate(Safe(text), 200)+"\x1b\\\a")
}
