package wire

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAChangeShowsOnlyTheLinesNearIt(t *testing.T) {
	lines := func(text string) string { return strings.Join(strings.Split(text, ""), "\n") + "\n" }
	edit := Change("a.txt", lines("abcdefghijklmnopqr"), lines("abcdEfghijklmNopqr"))
	assert.Equal(t, " b| c| d|-e|+E| f| g| h|@@| k| l| m|-n|+N| o| p| q|", strings.ReplaceAll(edit.Diff, "\n", "|"))
	assert.Equal(t, "-on\n+off\n", Change("a.txt", "on", "off").Diff)
	assert.Empty(t, Write("a.txt", "").Diff)
}

// applyShown makes the change that a diff shows. No two of the lines are alike, so each part fits in one place.
func applyShown(t *testing.T, lines []string, diff string) []string {
	for part := range strings.SplitSeq(diff, "@@\n") {
		var before, after []string
		for _, line := range linesOf(part) {
			if line[0] != '+' {
				before = append(before, line[1:])
			}
			if line[0] != '-' {
				after = append(after, line[1:])
			}
		}
		start := slices.Index(lines, before[0])
		require.True(t, slices.Equal(before, lines[start:start+len(before)]), "the old lines are not those of the text")
		lines = slices.Replace(lines, start, start+len(before), after...)
	}
	return lines
}

func TestAShownChangeGivesTheNewText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// The library makes a character of each line, and the largest size passes both the surrogates and 16 bits.
	for _, size := range append(slices.Repeat([]int{12, 60}, 100), 70_000) {
		end := []string{"", "\r"}[random.IntN(2)]
		before := make([]string, size)
		for i := range before {
			before[i] = fmt.Sprint("old ", i, end)
		}
		after := slices.Clone(before)
		for i := range 5 {
			at := random.IntN(len(after))
			after = slices.Replace(after, at, at+random.IntN(2), fmt.Sprint("new ", i, end))
		}
		at := len(after) - 1 - random.IntN(10)
		after = slices.Delete(after, at, at+1)
		text := func(lines []string) string { return strings.Join(lines, "\n") + []string{"", "\n"}[random.IntN(2)] }
		diff := Change("a.txt", text(before), text(after)).Diff
		require.True(t, slices.Equal(after, applyShown(t, before, diff)), "%d lines:\n%.2000s", size, diff)
	}
}
