package directives

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// decode turns the file into text with \n line ends.
func decode(data []byte, r *report) string {
	if len(data) > MaxBytes {
		r.fail(0, "the file is larger than %d MiB: move long material to files and name them under Reads", MaxBytes>>20)
		return ""
	}
	data, _, err := transform.Bytes(encoding.BOMOverride(transform.Nop), data)
	if err != nil {
		r.fail(0, "decode the file: %v", err)
		return ""
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	number := 0
	for s := range strings.Lines(text) {
		number++
		if number > maxLines {
			r.fail(0, "the file has more than %d lines: move long material to files and name them under Reads", maxLines)
			break
		}
		if strings.Contains(s, "\x00") {
			r.fail(number, "the text has NUL bytes, as UTF-16 without a byte order mark does: save the file as UTF-8")
			break
		}
		if !utf8.ValidString(s) {
			r.fail(number, "the text is not valid UTF-8: save the file as UTF-8")
			break
		}
	}
	return text
}

// lazyPattern compiles on first use, so that commands that read no directives
// start without the cost.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// colourCode comes along with text that is pasted from a terminal.
var colourCode = lazyPattern(`\x1b\[[\d;]*m`)

// tidy removes the differences that an author cannot see.
func tidy(s string) string {
	s = colourCode().ReplaceAllString(s, "")
	s = strings.Map(func(r rune) rune {
		switch {
		case r == '\u200b' || r == '\ufeff':
			return -1
		case unicode.Is(unicode.Zs, r):
			return ' '
		}
		return r
	}, s)
	return strings.TrimRightFunc(norm.NFC.String(s), unicode.IsSpace)
}

// fold gives the spelling in which words are compared: lower case, no accents,
// one kind of dash, and one letter for the Turkish i, ı, İ and I.
func fold(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
		case r == 'ı':
			return 'i'
		case unicode.Is(unicode.Mn, r):
			return -1
		case unicode.Is(unicode.Pd, r):
			return '-'
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(s))
}

// words folds s and splits it, without the punctuation around each word.
func words(s string) []string {
	var out []string
	for word := range strings.FieldsSeq(fold(s)) {
		word = strings.TrimFunc(word, isMark)
		if word != "" {
			out = append(out, word)
		}
	}
	return out
}

func isMark(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// unbold removes bold that covers all of s. It leaves the glob "**/x/**" alone.
func unbold(s string) string {
	inner, opens := strings.CutPrefix(s, "**")
	inner, closes := strings.CutSuffix(inner, "**")
	if opens && closes && inner != "" && inner[0] != '/' && !strings.Contains(inner, "**") {
		return inner
	}
	return s
}

// cutClosingBold removes the end of the emphasis that began in lead, as in
// "**Model:** opus" and "**Model: opus**", where rest follows the colon.
func cutClosingBold(lead, rest string) string {
	for _, mark := range []string{"***", "**", "__", "*", "_", "`"} {
		if !strings.HasPrefix(lead, mark) || strings.Count(lead, mark) != 1 {
			continue
		}
		if after, ok := strings.CutPrefix(rest, mark); ok {
			rest = after
		} else if before, ok := strings.CutSuffix(rest, mark); ok {
			rest = before
		} else {
			rest = strings.Replace(rest, mark, "", 1)
		}
		break
	}
	return strings.TrimSpace(rest)
}

// bare removes the emphasis, quotes and full stop around a name.
func bare(s string) string {
	return strings.Trim(s, " \t*_`\"'“”‘’.")
}

// isNone reports whether s is a way of writing "nothing".
func isNone(s string) bool {
	switch strings.Trim(fold(bare(s)), "()") {
	case "", "-", "[]", "none", "n/a", "yok":
		return true
	}
	return false
}

// unique drops repeats and keeps the order.
func unique(list []string) []string {
	var out []string
	seen := map[string]bool{}
	for _, s := range list {
		if !seen[s] {
			seen[s] = true
			out = append(out, s)
		}
	}
	return out
}
