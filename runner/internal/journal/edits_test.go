package journal

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/state"
)

func TestEditsShareOneLimit(t *testing.T) {
	long := "+" + strings.Repeat("€", longestText)
	kept := cleanEdits([]state.Edit{{Diff: "+short\n"}, {Diff: long}, {Diff: "+last\n"}})
	assert.Equal(t, state.Edit{Diff: "+short\n"}, kept[0])
	assert.InDelta(t, longestText, len(kept[0].Diff+kept[1].Diff), utf8.UTFMax)
	assert.True(t, utf8.ValidString(kept[1].Diff))
	assert.Equal(t, len(long), len(kept[1].Diff)+kept[1].LeftOut)
	assert.Equal(t, state.Edit{LeftOut: len("+last\n")}, kept[2])
	assert.Equal(t, kept, cleanEdits(kept), "a request is cleaned each time that it is stored")
}

func TestAKeyInAnEditIsMasked(t *testing.T) {
	body := strings.Repeat("MIIEvQIBADANBgkq", 4)
	kept := cleanEdits([]state.Edit{{Diff: "+-----BEGIN " + "PRIVATE KEY-----\n+" + body + "\n+-----END PRIVATE KEY-----\n+after\n"}})
	assert.NotContains(t, kept[0].Diff, body)
	assert.Contains(t, kept[0].Diff, "+after\n")
}
