package redact

import (
	"slices"
	"strings"
)

const (
	longestName = 64
	widestGap   = 32
)

// keywords follow a secret's name in code, help and prose.
var keywords = []string{
	"true", "false", "null", "nil", "none", "undefined", "string", "str", "bool", "boolean", "int", "number",
	"await", "new", "read", "write", "include", "required", "missing", "value", "flag", "option",
	"is", "to", "or", "and", "the", "a",
}

// assignment finds the value after the '=' or ':' at i, if the name is a secret's.
func assignment(s string, i int) span {
	end := skipBack(s, i, widestGap, isBlank)
	end = skipBack(s, end, 3, func(c byte) bool { return isQuote(c) || c == '\\' || c == ']' })
	lead := skipBack(s, end, longestName, isName)
	name := s[lead:end]
	kind := classify(name)
	if kind == ordinary || s[i] == ':' && strings.HasSuffix(s[:lead], "/") {
		return span{}
	}
	after := skip(s, i+1, 2, func(c byte) bool { return c == '=' || c == '>' || c == ':' })
	start := skip(s, after, widestGap, isBlank)
	if found, ok := quoted(s, lead, start); ok {
		return found
	}
	value := s[start:skip(s, start, lookahead, isBare)]
	if after > i+1 || harmless(value) {
		return span{}
	}
	before := skipBack(s, lead, widestGap, func(c byte) bool { return isBlank(c) || strings.IndexByte("-+<>", c) >= 0 })
	opensLine := before == 0 || !inLine(s[before-1])
	switch {
	case s[i] == '=' && end == i && start == after:
		query := lead > 0 && (s[lead-1] == '?' || s[lead-1] == '&')
		if !query && strings.ContainsAny(value[len(value)-1:], ",)") && code(name, value) {
			return span{}
		}
		return span{lead, start, skip(s, start, len(s), func(c byte) bool { return isBare(c) && (c != '&' || !query) })}
	case kind == header && s[i] == ':' && !strings.HasSuffix(value, ","):
		return span{lead, start, skip(s, start, len(s), func(c byte) bool { return inLine(c) && (opensLine || !isQuote(c)) })}
	case code(name, value):
		return span{}
	case kind == phrase && opensLine:
		return span{lead, start, skip(s, start, len(s), inLine)}
	}
	// A plain word is a value only where it cannot be part of a sentence.
	rest := skip(s, start+len(value), widestGap, isBlank)
	endsLine := rest == len(s) || !inLine(s[rest]) || s[rest] == '#'
	if len(value) >= 20 || len(value) >= 6 && hasDigit(value) || endsLine && (opensLine || kind == phrase) {
		return span{lead, start, skip(s, start, len(s), isBare)}
	}
	return span{}
}

// flag finds the argument after a flag, such as --password, that starts at i.
func flag(s string, i int) span {
	if i+2 >= len(s) || !isLetter(s[i+2]) {
		return span{}
	}
	end := skip(s, i, longestName, isWord)
	name := s[i+2 : end]
	if !strings.HasPrefix(s[end:], " ") || classify(name) == ordinary || strings.HasPrefix(name, "no-") {
		return span{}
	}
	start := end + 1
	if found, ok := quoted(s, i, start); ok {
		return found
	}
	if value := s[start:skip(s, start, lookahead, isBare)]; harmless(value) || value[0] == '-' || strings.EqualFold(value, name) {
		return span{}
	}
	return span{i, start, skip(s, start, len(s), isBare)}
}

// quoted reports whether a string opens at i, and finds its contents. Its quotes
// may be escaped, as they are in JSON within JSON.
func quoted(s string, lead, i int) (span, bool) {
	start := skip(s, i, 1, func(c byte) bool { return c == '\\' }) + 1
	if start > len(s) || !isQuote(s[start-1]) {
		return span{}, false
	}
	// In Print("Password: ") the quote ends a string.
	if start == len(s) || strings.IndexByte(" ),", s[start]) >= 0 || reference(s[start:]) {
		return span{}, true
	}
	end := start
	for ; end < len(s) && inLine(s[end]) && !strings.HasPrefix(s[end:], s[i:start]); end++ {
		if s[end] == '\\' && end+1 < len(s) && inLine(s[end+1]) {
			end++
		}
	}
	return span{lead, start, end}, true
}

// reference reports whether s starts with a placeholder, such as $TOKEN or <token>.
func reference(s string) bool {
	if len(s) < 2 {
		return false
	}
	if s[0] == '$' {
		end := skip(s, 1, longestName, func(c byte) bool { return 'A' <= c && c <= 'Z' || c == '_' })
		return s[1] == '{' || s[1] == '(' || end > 2 && (end == len(s) || !isWord(s[end]))
	}
	return s[:2] == "{{" || s[:2] == "%s" ||
		s[0] == '<' && strings.HasPrefix(s[skip(s, 1, longestName, isWord):], ">")
}

// harmless reports whether a bare value is nothing, a keyword, a call or a structure.
func harmless(value string) bool {
	word := strings.TrimRight(value, ",;.)}")
	if word == "" || reference(value) || strings.IndexByte("{[(|&", value[0]) >= 0 {
		return true
	}
	if end := skip(value, 0, lookahead, isName); end < len(value) && strings.IndexByte("([{<", value[end]) >= 0 && !hasDigit(value[:end]) {
		return true
	}
	return slices.ContainsFunc(keywords, func(keyword string) bool { return strings.EqualFold(word, keyword) })
}

// code reports whether a bare value reads as a variable or a field.
func code(name, value string) bool {
	word := strings.TrimRight(value, ",;)}")
	if hasDigit(word) || skip(word, 0, lookahead, isName) < len(word) {
		return false
	}
	return word != value || strings.Contains(word, ".") || strings.EqualFold(word, name)
}
