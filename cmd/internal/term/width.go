package term

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Width returns the number of columns that s takes. Colour sequences take none.
func Width(s string) int {
	total := 0
	for s != "" {
		size, cols := nextCell(s)
		s = s[size:]
		total += cols
	}
	return total
}

// Truncate cuts s to at most cols columns, ending it with an ellipsis if it was too wide.
func Truncate(s string, cols int) string {
	if Width(s) <= cols {
		return s
	}
	if cols <= 0 {
		return ""
	}
	end := 0
	for room := cols - 1; ; {
		size, w := nextCell(s[end:])
		if w > room {
			break
		}
		end += size
		room -= w
	}
	if strings.Contains(s[:end], "\x1b[") {
		return s[:end] + "…" + reset
	}
	return s[:end] + "…"
}

// nextCell measures the character or colour sequence at the start of s.
func nextCell(s string) (size, cols int) {
	if params, ok := strings.CutPrefix(s, "\x1b["); ok {
		if rest := strings.TrimLeft(params, "0123456789;"); strings.HasPrefix(rest, "m") {
			return len(s) - len(rest) + 1, 0
		}
	}
	r, size := utf8.DecodeRuneInString(s)
	return size, runeWidth(r)
}

func runeWidth(r rune) int {
	switch {
	case unicode.IsControl(r):
		return 0
	case r < 0x300: // the first combining mark
		return 1
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	case r >= 0x1160 && r <= 0x11ff: // the vowels and finals of decomposed Hangul
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}
