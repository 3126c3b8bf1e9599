package acp

import (
	"encoding/json"

	"github.com/git-deckent/git-deckent/runner/agent/internal/wire"
	"github.com/git-deckent/git-deckent/state"
)

// editsOf returns what a call would write: from its diffs, or else from the input of Cline's editor, which sends none.
func (a *activity) editsOf(call toolCall) []state.Edit {
	var parts []struct{ Type, Path, OldText, NewText string }
	_ = json.Unmarshal(call.Content, &parts)
	var edits []state.Edit
	for _, part := range parts {
		switch {
		case part.Type != "diff":
		case part.OldText == "":
			edits = append(edits, wire.Write(a.short(part.Path), part.NewText))
		default:
			edits = append(edits, wire.Change(a.short(part.Path), part.OldText, part.NewText))
		}
	}

	var input struct {
		Path string `json:"path"`
		Text string `json:"new_text"`
	}
	_ = json.Unmarshal(call.Input, &input)
	// Any other key may change what the text means, and to show nothing is better than to show a wrong change.
	if len(edits) == 0 && input.Path != "" && input.Text != "" && onlyKeys(call.Input, "path", "new_text") {
		edits = append(edits, wire.Write(a.short(input.Path), input.Text))
	}
	return edits
}
