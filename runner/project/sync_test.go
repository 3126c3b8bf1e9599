package project

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestReferenceComesFirstAndOnce(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "@DECKENT.md\n",
		"@DECKENT.md":              "@DECKENT.md",
		"Be brief":                 "@DECKENT.md\n\nBe brief",
		"\ufeff# Rules\r\n\xff\n":  "\ufeff@DECKENT.md\r\n\r\n# Rules\r\n\xff\n",
		"\ufeff@DECKENT.md \r\nx":  "\ufeff@DECKENT.md \r\nx",
		"# Rules\n@DECKENT.md\nx":  "@DECKENT.md\n\n# Rules\nx",
		"@DECKENT.md\n@DECKENT.md": "@DECKENT.md\n",
		"@DECKENT.md.old\n":        "@DECKENT.md\n\n@DECKENT.md.old\n",

		"````\n```\n@DECKENT.md\n````\n@DECKENT.md\n": "@DECKENT.md\n\n````\n```\n@DECKENT.md\n````\n",
	} {
		assert.Equal(t, want, withReference(text))
		assert.Equal(t, want, withReference(want))
	}
}
