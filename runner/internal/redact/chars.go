package redact

import "strings"

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isWord(c byte) bool   { return isLetter(c) || isDigit(c) || c == '_' || c == '-' }
func isName(c byte) bool   { return isWord(c) || c == '.' }
func isBase64(c byte) bool { return isLetter(c) || isDigit(c) || c == '+' || c == '/' || c == '=' }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }
func inLine(c byte) bool   { return c != '\n' && c != '\r' }

// isBare reports whether c can be part of a value that has no quotes.
func isBare(c byte) bool { return c > ' ' && !isQuote(c) }

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }

// skip returns the end of the run of at most limit bytes that starts at i.
func skip(s string, i, limit int, in func(byte) bool) int {
	for end := min(len(s), i+limit); i < end && in(s[i]); {
		i++
	}
	return i
}

// skipBack returns the start of the run of at most limit bytes that ends at i.
func skipBack(s string, i, limit int, in func(byte) bool) int {
	for start := max(0, i-limit); i > start && in(s[i-1]); {
		i--
	}
	return i
}

// startsWord reports whether a word starts at i. The letter that ends an escape,
// such as \n or a terminal's colour, does not join it.
func startsWord(s string, i int) bool {
	if i == 0 || !isLetter(s[i-1]) && !isDigit(s[i-1]) || i > 1 && s[i-2] == '\\' {
		return true
	}
	colour := skipBack(s, i-1, 16, func(c byte) bool { return isDigit(c) || c == ';' })
	return s[i-1] == 'm' && strings.HasSuffix(s[:colour], "\x1b[")
}
