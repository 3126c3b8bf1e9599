// Package badbytes carries text that is not UTF-8 through JSON, which would
// make every bad byte the same character.
package badbytes

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

const opening, closing = "‹0x", "›"

var spelling = regexp.MustCompile(opening + "[89A-F][0-9A-F]" + closing)

// Spell writes each byte that is not part of a character as ‹0xE9›. No two texts are spelled alike.
func Spell(text string) string {
	if utf8.ValidString(text) && !strings.Contains(text, opening) {
		return text
	}
	var spelled strings.Builder
	for text != "" {
		char, size := utf8.DecodeRuneInString(text)
		if char == utf8.RuneError && size == 1 || beginsWithSpelling(text) {
			for _, bad := range []byte(text[:size]) {
				fmt.Fprintf(&spelled, "%s%02X%s", opening, bad, closing)
			}
		} else {
			spelled.WriteString(text[:size])
		}
		text = text[size:]
	}
	return spelled.String()
}

// beginsWithSpelling reports whether good text could pass for a bad byte.
func beginsWithSpelling(text string) bool {
	const size = len(opening) + len("E9") + len(closing)
	return strings.HasPrefix(text, opening) && spelling.MatchString(text[:min(len(text), size)])
}

// Restore undoes [Spell].
func Restore(spelled string) string {
	return spelling.ReplaceAllStringFunc(spelled, func(one string) string {
		bad, _ := strconv.ParseUint(one[len(opening):len(one)-len(closing)], 16, 8) // the pattern has only hex digits there
		return string([]byte{byte(bad)})
	})
}
