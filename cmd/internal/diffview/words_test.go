package diffview

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWords(t *testing.T) {
	parts := func(line string, spans []Span) string {
		var texts []string
		for _, s := range spans {
			texts = append(texts, line[s.Start:s.End])
		}
		return strings.Join(texts, "|")
	}
	long := strings.Repeat("word ", maxWordsLine)
	for name, tt := range map[string]struct{ before, after, removed, added string }{
		"whole words":     {"return counter + 1", "return country + 1", "counter", "country"},
		"a phrase":        {"keep all of this one two", "keep all of this six ten", "one two", "six ten"},
		"insertion":       {"call(a)", "call(a, b)", "", ", b"},
		"indentation":     {"\tcall(a)", "    call(a)", "\t", "    "},
		"invalid bytes":   {"un caf\xe9", "un caf\xe8", "\xe9", "\xe8"},
		"combining marks": {"drink a cafe\u0301 now", "drink a cafe\u0300 now", "cafe\u0301", "cafe\u0300"},
		"no spaces":       {"今日は晴れです", "今日は雨です", "晴れ", "雨"},
		"equal":           {"same", "same", "", ""},
		"empty":           {"", "text", "", ""},
		"unrelated":       {"alpha beta gamma", "delta beta epsilon", "", ""},
		"too long":        {long + "a", long + "b", "", ""},
	} {
		var removed, added []Span
		before := tokenize(tt.before)
		after := tokenize(tt.after)
		if len(pairUp([]tokens{before}, []tokens{after})) > 0 {
			removed, added = compare(before, after)
		}
		assert.Equal(t, tt.removed, parts(tt.before, removed), name)
		assert.Equal(t, tt.added, parts(tt.after, added), name)
	}
}
