package prompt

import (
	"fmt"
	"strings"

	"github.com/git-deckent/git-deckent/state"
)

// Comments returns the instruction to act on a review's comments, and on
// whatever the reviewer adds to them.
func Comments(comments []state.Comment, note string) string {
	var text sections
	text.add("Your work has been reviewed. Act on each comment below, or say why you have not.\n" +
		"A fenced block shows the lines as the reviewer saw them, with > before the one that is meant. They may have moved since.")
	for _, comment := range comments {
		place := comment.Path
		if comment.Line > 0 {
			place += fmt.Sprintf(":%d", comment.Line)
		}
		text.section(fmt.Sprintf("Comment %d, on %s", comment.ID, place), strings.TrimSpace(fenced(comment.Excerpt)+"\n\n"+comment.Text))
	}
	text.section("Also from the reviewer", strings.TrimSpace(note))
	return strings.Join(text, "\n\n")
}
