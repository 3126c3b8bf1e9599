package wire

import (
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/git-deckent/git-deckent/state"
)

// contextLines is how many unchanged lines are shown on each side of a change.
const contextLines = 3

// Write is the edit that gives a file its whole content.
func Write(path, content string) state.Edit {
	return state.Edit{Path: path, Kind: state.EditWrite, Diff: marked("+", linesOf(content))}
}

// Delete is the edit that removes a file with that content.
func Delete(path, content string) state.Edit {
	return state.Edit{Path: path, Kind: state.EditDelete, Diff: marked("-", linesOf(content))}
}

// Change is the edit that turns one text into another. They may be the whole file, or a part of it.
func Change(path, before, after string) state.Edit {
	differ := diffmatchpatch.New()
	from, to, lines := differ.DiffLinesToRunes(before, after)
	parts := differ.DiffCharsToLines(differ.DiffMainRunes(from, to, false), lines)
	var diff strings.Builder
	for i, part := range parts {
		switch lines := linesOf(part.Text); part.Type {
		case diffmatchpatch.DiffInsert:
			diff.WriteString(marked("+", lines))
		case diffmatchpatch.DiffDelete:
			diff.WriteString(marked("-", lines))
		default:
			diff.WriteString(nearChanges(lines, i > 0, i < len(parts)-1))
		}
	}
	return state.Edit{Path: path, Kind: state.EditChange, Diff: diff.String()}
}

// nearChanges keeps those of some unchanged lines that lie next to a change.
func nearChanges(lines []string, changeAbove, changeBelow bool) string {
	first := lines[:min(contextLines, len(lines))]
	last := lines[max(len(lines)-contextLines, 0):]
	switch {
	case !changeAbove:
		return marked(" ", last)
	case !changeBelow:
		return marked(" ", first)
	case len(lines) <= 2*contextLines:
		return marked(" ", lines)
	}
	return marked(" ", first) + "@@\n" + marked(" ", last)
}

func linesOf(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func marked(sign string, lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(sign + line + "\n")
	}
	return text.String()
}
