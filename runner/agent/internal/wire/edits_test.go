package wire

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAChangeShowsOnlyTheLinesNearIt(t *testing.T) {
	lines := func(text string) string { return strings.Join(strings.Split(text, ""), "\n") + "\n" }
	edit := Change("a.txt", lines("abcdefghijklmnopqr"), lines("abcdEfghijklmNopqr"))
	assert.Equal(t, " b| c| d|-e|+E| f| g| h|@@| k| l| m|-n|+N| o| p| q|", strings.ReplaceAll(edit.Diff, "\n", "|"))
	assert.Equal(t, "-on\n+off\n", Change("a.txt", "on", "off").Diff)
	assert.Empty(t, Write("a.txt", "").Diff)
}
