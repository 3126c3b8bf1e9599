package merge

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/git-deckent/git-deckent/internal/git/objects"
)

// addDiscarded counts it as a conflict when a driver has merged a file by
// dropping a change of theirs. needed includes every file that went to a driver.
func (m *Merger) addDiscarded(ctx context.Context, result Result, needed []Conflict) (Result, error) {
	left := result.Paths()
	needed = slices.DeleteFunc(slices.Clone(needed), func(c Conflict) bool { return slices.Contains(left, c.Path) })
	if len(needed) == 0 {
		return result, nil
	}
	files, err := m.Objects.Files(ctx, result.Tree)
	if err != nil {
		return Result{}, err
	}
	for _, file := range needed {
		contents, err := m.Objects.Contents(ctx, file.Base, file.Ours, file.Theirs, files[file.Path])
		if err != nil {
			return Result{}, err
		}
		if discards(contents[0], contents[1], contents[2], contents[3]) {
			file.Discarded = true
			result.Conflicts = append(result.Conflicts, file)
		}
	}
	slices.SortFunc(result.Conflicts, func(a, b Conflict) int { return strings.Compare(a.Path, b.Path) })
	return result, nil
}

// discards reports whether merged lacks a change from base to theirs. It goes
// by words, since a driver is free to sort a file or lay it out anew.
func discards(base, ours, theirs, merged string) bool {
	if merged == theirs {
		return false
	}
	if objects.Binary(theirs) || objects.Binary(ours) {
		return merged == ours
	}
	inBase := countWords(base)
	inOurs := countWords(ours)
	inTheirs := countWords(theirs)
	inMerged := countWords(merged)
	for word, wanted := range inTheirs {
		added := wanted > inBase[word]
		if added && inMerged[word] < wanted && inMerged[word] <= inOurs[word] {
			return true
		}
	}
	for word, had := range inBase {
		removed := inTheirs[word] < had
		if removed && inMerged[word] > inTheirs[word] && inMerged[word] >= inOurs[word] {
			return true
		}
	}
	// Words do not show a change of order, spacing or punctuation.
	return merged == ours && !holdsLines(ours, base, theirs)
}

// holdsLines reports whether text already has the lines that the step from base to theirs adds and removes.
func holdsLines(text, base, theirs string) bool {
	inText := countLines(text)
	inBase := countLines(base)
	inTheirs := countLines(theirs)
	differs := false
	for _, counts := range []map[string]int{inBase, inTheirs} {
		for line := range counts {
			wanted := inTheirs[line] - inBase[line]
			has := inText[line] - inBase[line]
			if wanted > 0 && has < wanted || wanted < 0 && has > wanted {
				return false
			}
			differs = differs || wanted != 0
		}
	}
	return differs // or else theirs only moves lines, which counting cannot confirm
}

func countWords(text string) map[string]int {
	counts := map[string]int{}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		counts[word]++
	}
	return counts
}

func countLines(text string) map[string]int {
	counts := map[string]int{}
	for line := range strings.Lines(text) {
		counts[line]++
	}
	return counts
}
