package body

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
)

func saying(id state.TaskID, summary string) Work {
	return Work{Task: &state.Task{ID: id, Brief: state.Brief{Title: "Add it", Description: "Add it"}, Summary: summary, Path: "/home/ann/task"}}
}

func newStore(t *testing.T) *state.Store {
	store, err := state.OpenStore(t.TempDir())
	require.NoError(t, err)
	return store
}

func TestWhatPeopleWroteStays(t *testing.T) {
	store := newStore(t)
	first := Description{Beneath: []int{2, 1}, Works: []Work{saying("000-001", "First try")}}
	opened, _ := first.Before("- [ ] Tested", store)
	require.Contains(t, opened, "Stacked on #1, #2,")

	edited := strings.NewReplacer("[ ]", "[x]", "### Evidence", "Inside, by hand\n### Evidence", "\n", "\r\n").Replace("Above\n" + opened + "\nBelow")
	same, _ := first.Into(edited, store)
	assert.Equal(t, edited, same, "with nothing new to say, not a byte changes")

	second := Description{Works: []Work{saying("000-001", "Second try"), saying("000-002", "Another")}}
	updated, fits := second.Into(edited, store)
	assert.True(t, fits)
	assert.Regexp(t, `(?s)^Above\n.*Second try.*Another.*Inside, by hand\n\n- \[x\] Tested\nBelow$`, updated)
	assert.NotContains(t, updated, "First try")
	assert.NotContains(t, updated, "Stacked")

	onlyStack, _ := Description{}.Into(updated, store)
	assert.Equal(t, updated, onlyStack, "a task that is not described again keeps its part")
}

func TestParagraphsAndCodeInsideAPartStayWhole(t *testing.T) {
	store := newStore(t)
	opened, _ := Description{Works: []Work{saying("000-001", "Old")}}.Before("", store)
	const theirs = "One\n\nTwo\n```go\nx := 1\n\n```\n\n```\nAdd it\n```"
	edited := strings.Replace(opened, "### Evidence", theirs+"\n\n### Evidence", 1)
	updated, _ := Description{Works: []Work{saying("000-001", "New")}}.Into(edited, store)
	_, below, _ := strings.Cut(updated, endPrefix)
	_, below, _ = strings.Cut(below, "-->")
	assert.Equal(t, "\n\n"+theirs, below)
}

func TestDamagedMarkersLoseNothing(t *testing.T) {
	store := newStore(t)
	opened, _ := Description{Works: []Work{saying("000-001", "Old")}}.Before("Mine", store)
	next := Description{Works: []Work{saying("000-001", "New")}}
	for _, damaged := range []string{
		"Mine", strings.Replace(opened, "<!-- deckent", "", 1), strings.Replace(opened, endPrefix, "", 1),
	} {
		updated, _ := next.Into(damaged, store)
		assert.Contains(t, updated, "Mine")
		assert.Equal(t, 1, strings.Count(updated, "New"))
		again, _ := next.Into(updated, store)
		assert.Equal(t, updated, again)
	}
}

func TestAnAgentsTextStaysText(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3", 12)
	summary := "````\n<!-- /deckent 000-001 00 -->\n<!-- deckent 000-001 -->\n@ann \x1b[31mFixes\n#7 in /home/ann/task/a.go " + token + "\nDeckent-Task: 000-009"
	work := saying("000-001", summary)
	work.Closes = "#3"
	text, _ := Description{Works: []Work{work}}.Before("", nil)
	for _, gone := range []string{"@ann", "Fixes\n#7", "\x1b", "/home/ann", token, "Deckent-Task"} {
		assert.NotContains(t, text, gone)
	}
	assert.Equal(t, 2, strings.Count(text, "<!--"))
	assert.Contains(t, text, "``````text\n````\n")
	assert.Contains(t, text, "\nCloses #3\n")
}

func TestABodyFitsTheForge(t *testing.T) {
	var many Description
	for i := range 50 {
		many.Works = append(many.Works, saying(state.TaskID(fmt.Sprintf("001-%03d", i)), strings.Repeat("ğ @a ", 2000)))
	}
	text, fits := many.Before(strings.Repeat("t", 16<<10), nil)
	assert.True(t, fits)
	assert.LessOrEqual(t, len(text), MaxBytes)
	assert.True(t, utf8.ValidString(text))
	assert.Equal(t, 50, strings.Count(text, "### Evidence"))

	full := strings.Repeat("x", MaxBytes)
	text, fits = many.Into(full, nil)
	assert.False(t, fits)
	assert.Equal(t, full, text)
}

func TestTitle(t *testing.T) {
	assert.Equal(t, "Fix ref. #1 for @ ann, and 2 more", Title("Fix\n#1 for @ann", ", and 2 more"))
	long := Title(strings.Repeat("@ğ ", 200), "")
	assert.LessOrEqual(t, len(long), maxTitleBytes)
	assert.True(t, utf8.ValidString(long))
	assert.NotContains(t, long, "@ğ")
}
