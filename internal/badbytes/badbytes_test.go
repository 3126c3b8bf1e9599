package badbytes

import (
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

func TestSpell(t *testing.T) {
	for text, want := range map[string]string{
		"café \ufffd ‹0x41›": "café \ufffd ‹0x41›",
		"caf\xe9.txt":        "caf‹0xE9›.txt",
		"\xe2\x80":           "‹0xE2›‹0x80›",
		"‹0xE9›":             "‹0xE2›‹0x80›‹0xB9›0xE9›",
	} {
		assert.Equal(t, want, Spell(text))
	}
}

func FuzzRestore(f *testing.F) {
	for _, text := range []string{"", "caf\xe9", "caf‹0xE9›", "‹0x\xe9›", "‹0x‹0xE9››", "\xe2\x80‹0xB9›"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		assert.True(t, utf8.ValidString(Spell(text)))
		assert.Equal(t, text, Restore(Spell(text)))
	})
}
