package codex

import (
	"strings"

	"github.com/git-deckent/git-deckent/runner/agent/internal/wire"
	"github.com/git-deckent/git-deckent/state"
)

// editsOf returns what a step would do to each of its files.
func (r *reporter) editsOf(step item) []state.Edit {
	var edits []state.Edit
	for _, change := range step.Changes {
		paths := r.shorten([]string{change.Path, change.Kind.MovePath})
		switch change.Kind.Type {
		case "add":
			edits = append(edits, wire.Write(paths[0], change.Diff))
		case "delete":
			edits = append(edits, wire.Delete(paths[0], change.Diff))
		default:
			diff := strings.TrimSuffix(change.Diff, "\n\nMoved to: "+change.Kind.MovePath)
			edits = append(edits, state.Edit{Path: paths[0], Kind: state.EditChange, MovedTo: paths[1], Diff: diff})
		}
	}
	return edits
}
