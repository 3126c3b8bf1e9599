package term

import (
	"fmt"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsControl reports whether r steers a display instead of showing on it: C0,
// DEL, C1, the line and paragraph separators, and bidi overrides and isolates.
func IsControl(r rune) bool {
	return unicode.IsControl(r) || (r >= 0x2028 && r <= 0x202e) || (r >= 0x2066 && r <= 0x2069)
}

// Safe returns untrusted text as one line of plain text. Newlines and tabs become
// spaces; other control characters and invalid UTF-8 become visible escapes.
func Safe(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return ' '
		}
		return r
	}, SafeBlock(s))
}

// SafeBlock is Safe for text of many lines. It keeps newlines and tabs, and turns CRLF into LF.
func SafeBlock(s string) string {
	var b strings.Builder
	b.Grow(len(s))
	for char, bad := range chars(strings.ReplaceAll(s, "\r\n", "\n")) {
		switch {
		case !bad || char == "\n" || char == "\t":
			b.WriteString(char)
		case len(char) == 1:
			fmt.Fprintf(&b, `\x%02x`, char[0])
		default:
			r, _ := utf8.DecodeRuneInString(char)
			fmt.Fprintf(&b, `\u%04x`, r)
		}
	}
	return b.String()
}

// QuotePath returns a plain path unchanged, and any other C-quoted as git does.
func QuotePath(p string) string {
	if escaped := backslash(p, `"`); escaped != p {
		return `"` + escaped + `"`
	}
	return p
}

// ShellQuote returns s as one word of a command that is printed to be copied.
// A word with control characters takes the $'...' form of bash and zsh.
func ShellQuote(s string) string {
	plain := s != "" && s[0] != '=' // zsh expands a leading =
	for char, bad := range chars(s) {
		if bad {
			return "$'" + backslash(s, "'") + "'"
		}
		r, _ := utf8.DecodeRuneInString(char)
		plain = plain && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_./:=@%+,", r))
	}
	if plain {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// backslash escapes s in the manner of C, for use between two of quote.
func backslash(s, quote string) string {
	var b strings.Builder
	for char, bad := range chars(s) {
		switch named := strings.Index("\a\b\t\n\v\f\r", char); {
		case char == quote || char == `\`:
			b.WriteString(`\` + char)
		case !bad:
			b.WriteString(char)
		case named >= 0:
			b.WriteString(`\` + "abtnvfr"[named:named+1])
		default:
			for i := range len(char) {
				fmt.Fprintf(&b, `\%03o`, char[i])
			}
		}
	}
	return b.String()
}

// chars yields each character or invalid byte of s, and whether it is unfit to print.
func chars(s string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for i := 0; i < len(s); {
			r, n := utf8.DecodeRuneInString(s[i:])
			if !yield(s[i:i+n], IsControl(r) || (r == utf8.RuneError && n == 1)) {
				return
			}
			i += n
		}
	}
}
