// Package redact hides credentials in text that is about to be stored or shown.
// It goes by their shape, so it guards against accidents, not against a program
// that disguises them.
package redact

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Mask stands where a credential was.
const Mask = "[REDACTED]"

const (
	// shortestLiteral keeps values such as "true" from being hidden everywhere.
	shortestLiteral = 8
	// passes bounds the rereading of a text: hiding one credential can give its
	// neighbour the shape of another.
	passes = 8
)

// span is a credential at [start:end], known by the text from lead on. None
// crosses a line, so lines may be redacted alone or together.
type span struct{ lead, start, end int }

// Text returns s with each credential replaced by Mask.
func Text(s string) string { return new(Lines).Text(s) }

// Lines redacts a text that comes a few whole lines at a time.
type Lines struct{ key privateKey }

// Text redacts the next lines.
func (l *Lines) Text(s string) string {
	s = l.key.dropBody(s)
	for range passes {
		hidden := hide(s, find(s))
		if hidden == s {
			break
		}
		s = hidden
	}
	return s
}

// Cut returns a place, no later than limit, at which to divide a line without
// parting a character or a credential. It is 0 if a credential fills the line
// up to there. The line should go on well past limit.
func Cut(line string, limit int) int {
	near := max(0, limit-lookahead)
	if space := strings.LastIndexByte(line[near:limit], ' '); space >= 0 {
		limit = near + space + 1
	}
	for back := 1; back < utf8.UTFMax && limit > 0 && !utf8.RuneStart(line[limit]); back++ {
		limit--
	}
	for _, found := range slices.Backward(find(line)) {
		if found.lead < limit && limit < found.end {
			limit = found.lead
		}
	}
	return limit
}

func hide(s string, spans []span) string {
	if len(spans) == 0 {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	done := 0
	for _, found := range spans {
		if found.start >= done {
			out.WriteString(s[done:found.start])
			out.WriteString(Mask)
		}
		done = max(done, found.end)
	}
	out.WriteString(s[done:])
	return out.String()
}

// clues are the bytes at which a credential can be recognised.
var clues = [256]bool{'-': true, '_': true, '=': true, ':': true, 'A': true, 'B': true, 'J': true}

// find returns the credentials in s by their start. They may overlap.
func find(s string) (spans []span) {
	for i := 0; i < len(s); i++ {
		if !clues[s[i]] {
			continue
		}
		if found := recognise(s, i); found.end > found.start {
			spans = append(spans, found)
			i = max(i, found.end-1)
		}
	}
	for _, literal := range literals() {
		for end := 0; ; {
			at := strings.Index(s[end:], literal)
			if at < 0 {
				break
			}
			start := end + at
			end = start + len(literal)
			spans = append(spans, span{start, start, end})
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	return spans
}

func recognise(s string, i int) span {
	switch rest := s[i:]; {
	case strings.HasPrefix(rest, "://"):
		return urlPassword(s, i)
	case s[i] == '=' || s[i] == ':':
		return assignment(s, i)
	case strings.HasPrefix(rest, keyBegins):
		return keyLine(s, i)
	case strings.HasPrefix(rest, "--"):
		return flag(s, i)
	case s[i] == 'B':
		return scheme(s, i)
	case s[i] == 'J':
		return webToken(s, i)
	}
	return token(s, i)
}
