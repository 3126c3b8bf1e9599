package diffview

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

const (
	// maxWordsLine is the longest line compared. It also keeps the runes that
	// stand for tokens well below the surrogates, which no string can hold.
	maxWordsLine = 2000
	diffTimeout  = 5 * time.Millisecond
	// minLikeness is the share of their text that two lines need in common to be related.
	minLikeness = 0.4
)

// Span is the bytes of a line from Start up to, but not including, End.
type Span struct{ Start, End int }

// tokens is a line cut into words, runs of blanks and single other characters.
type tokens struct {
	line   string
	all    []string
	sorted []string // without blanks
	weight int      // the bytes in sorted
}

func tokenize(line string) tokens {
	t := tokens{line: line}
	if len(line) > maxWordsLine {
		return t
	}
	for line != "" {
		token := line[:tokenLen(line)]
		line = line[len(token):]
		t.all = append(t.all, token)
		if !isBlank(rune(token[0])) {
			t.sorted = append(t.sorted, token)
			t.weight += len(token)
		}
	}
	slices.Sort(t.sorted)
	return t
}

func tokenLen(s string) int {
	const joiner = '\u200d'
	first, n := utf8.DecodeRuneInString(s)
	for last := first; n < len(s); {
		r, size := utf8.DecodeRuneInString(s[n:])
		attached := r >= utf8.RuneSelf && (unicode.IsMark(r) || r == joiner || last == joiner)
		sameRun := (isWord(first) && isWord(r)) || (isBlank(first) && isBlank(r))
		if !attached && !sameRun {
			break
		}
		last = r
		n += size
	}
	return n
}

func isBlank(r rune) bool { return r == ' ' || r == '\t' }

// isWord leaves out scripts without spaces, where a run of letters is a whole sentence.
func isWord(r rune) bool {
	if r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
		return false
	}
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

// likeness is the share of text that two lines have in common, in any order.
func likeness(a, b tokens) float64 {
	shared := 0
	for i, j := 0, 0; i < len(a.sorted) && j < len(b.sorted); {
		switch strings.Compare(a.sorted[i], b.sorted[j]) {
		case -1:
			i++
		case 1:
			j++
		default:
			shared += len(a.sorted[i])
			i++
			j++
		}
	}
	return share(shared, a, b)
}

func share(common int, a, b tokens) float64 {
	return 2 * float64(common) / float64(max(1, a.weight+b.weight))
}

// compare diffs one rune per token. Given the text itself, the library would
// split words and take any two invalid bytes for equal.
func compare(a, b tokens) (oldSpans, newSpans []Span) {
	symbols := map[string]rune{}
	encode := func(t tokens) []rune {
		runes := make([]rune, len(t.all))
		for i, token := range t.all {
			if symbols[token] == 0 {
				symbols[token] = rune(len(symbols) + 1)
			}
			runes[i] = symbols[token]
		}
		return runes
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = diffTimeout

	before := marker{rest: a.all, line: a.line}
	after := marker{rest: b.all, line: b.line}
	for _, d := range differ.DiffMainRunes(encode(a), encode(b), false) {
		n := utf8.RuneCountInString(d.Text)
		switch d.Type {
		case diffmatchpatch.DiffDelete:
			before.mark(n)
		case diffmatchpatch.DiffInsert:
			after.mark(n)
		case diffmatchpatch.DiffEqual:
			before.keep(n)
			after.keep(n)
		}
	}
	if share(before.kept, a, b) < minLikeness {
		return nil, nil
	}
	return before.spans, after.spans
}

// marker walks along a line's tokens and collects the changed ones as spans.
type marker struct {
	line     string
	rest     []string
	at, kept int
	spans    []Span
}

func (m *marker) keep(n int) {
	for _, token := range m.rest[:n] {
		m.at += len(token)
		if !isBlank(rune(token[0])) {
			m.kept += len(token)
		}
	}
	m.rest = m.rest[n:]
}

func (m *marker) mark(n int) {
	start := m.at
	for _, token := range m.rest[:n] {
		m.at += len(token)
	}
	m.rest = m.rest[n:]
	// Changed words with only blanks between them read better as one phrase.
	if last := len(m.spans) - 1; last >= 0 && strings.TrimFunc(m.line[m.spans[last].End:start], isBlank) == "" {
		m.spans[last].End = m.at
	} else if n > 0 {
		m.spans = append(m.spans, Span{start, m.at})
	}
}
