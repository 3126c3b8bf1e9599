package journal

import (
	"slices"

	"github.com/git-deckent/git-deckent/runner/internal/redact"
	"github.com/git-deckent/git-deckent/state"
)

// cleanEdits redacts the edits of a request, and keeps the first longestText bytes of all their diffs together.
func cleanEdits(edits []state.Edit) []state.Edit {
	edits = slices.Clone(edits)
	room := longestText
	for i := range edits {
		edit := &edits[i]
		edit.Path = clean(edit.Path)
		edit.MovedTo = clean(edit.MovedTo)
		edit.Diff = redact.Text(edit.Diff)
		if len(edit.Diff) > room {
			end := charStart(edit.Diff, room)
			edit.LeftOut += len(edit.Diff) - end
			edit.Diff = edit.Diff[:end]
		}
		room = max(room-len(edit.Diff), 0)
	}
	return edits
}
