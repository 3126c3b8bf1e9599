package prompt

import (
	"fmt"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/markdown"
	"github.com/git-deckent/git-deckent/runner/internal/wording"
	"github.com/git-deckent/git-deckent/state"
)

// Comments returns the instruction to act on a review's comments, and on
// whatever the reviewer adds to them.
func Comments(comments []state.Comment, note string) string {
	var text sections
	text.add("Your work has been reviewed. Act on each comment below, or say why you have not.\n" +
		"A fenced block shows the lines as the reviewer saw them, with > before the one that is meant. They may have moved since.")
	for _, comment := range comments {
		text.comment(comment)
	}
	text.section("Also from the reviewer", strings.TrimSpace(note))
	return strings.Join(text, "\n\n")
}

// comment adds the user's comment as an instruction, and an agent's finding as a record of what it said.
func (s *sections) comment(comment state.Comment) {
	place := wording.Place(comment.Path, comment.Line)
	if comment.Author == "" {
		s.section(fmt.Sprintf("Comment %d, on %s", comment.ID, place), markdown.Fence(comment.Excerpt)+"\n\n"+comment.Text)
		return
	}
	heading := fmt.Sprintf("Comment %d, a %s from the agent %s, which reviewed your work", comment.ID, comment.Severity, comment.Author)
	s.section(heading, markdown.Fence(place+": "+comment.Text)+"\n\n"+markdown.Fence(comment.Excerpt))
}
