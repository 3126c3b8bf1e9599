package show

import (
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

// requestedEdit is what an agent wants to do to one file.
func requestedEdit(s Style, edit state.Edit) string {
	block := s.Dim(editHeading(s, edit)) + "\n"
	if edit.MovedTo != "" {
		block += s.Dim(s.Text("    and moves it to %s:", edit.MovedTo)) + "\n"
	}
	for line := range strings.Lines(term.SafeBlock(edit.Diff)) {
		line = strings.TrimSuffix(line, "\n")
		switch {
		case strings.HasPrefix(line, "+"):
			line = s.Green(line)
		case strings.HasPrefix(line, "-"):
			line = s.Red(line)
		}
		block += s.Dim("    |") + " " + line + "\n"
	}
	if edit.LeftOut > 0 {
		block += s.Yellow(s.Text("    the last %d bytes are not shown, since the request is too long", edit.LeftOut)) + "\n"
	}
	return block
}

func editHeading(s Style, edit state.Edit) string {
	switch edit.Kind {
	case state.EditWrite:
		return s.Text("    writes the whole of %s:", edit.Path)
	case state.EditReplaceAll:
		return s.Text("    changes every such place in %s:", edit.Path)
	case state.EditDelete:
		return s.Text("    deletes %s:", edit.Path)
	}
	return s.Text("    changes %s:", edit.Path)
}
