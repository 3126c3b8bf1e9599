package claude

import (
	"cmp"

	"github.com/git-deckent/git-deckent/runner/agent/internal/wire"
	"github.com/git-deckent/git-deckent/state"
)

// editInput holds the inputs of Claude Code's tools that write a file.
type editInput struct {
	Content string `json:"content"`
	replacement
	Replacements []replacement `json:"edits"`

	Cell       string `json:"cell_id"`
	CellAction string `json:"edit_mode"`
	CellSource string `json:"new_source"`
}

type replacement struct {
	Old        string `json:"old_string"`
	New        string `json:"new_string"`
	Everywhere bool   `json:"replace_all"`
}

// editsOf returns what a request would do to its file.
func editsOf(r request, path string) []state.Edit {
	input := decode[editInput](r.Input)
	switch r.Tool {
	case "Write":
		return []state.Edit{wire.Write(path, input.Content)}
	case "Edit":
		return []state.Edit{input.edit(path)}
	case "NotebookEdit":
		edit := state.Edit{Path: path, Kind: state.EditChange, Diff: "@@ " + cmp.Or(input.CellAction, "replace") + " cell " + input.Cell + "\n"}
		if input.CellAction != "delete" {
			edit.Diff += wire.Write(path, input.CellSource).Diff
		}
		return []state.Edit{edit}
	}
	var edits []state.Edit
	for _, one := range input.Replacements {
		edits = append(edits, one.edit(path))
	}
	return edits
}

func (r replacement) edit(path string) state.Edit {
	edit := wire.Change(path, r.Old, r.New)
	if r.Everywhere {
		edit.Kind = state.EditReplaceAll
	}
	return edit
}
