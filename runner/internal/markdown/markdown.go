// Package markdown writes anybody's text so that Markdown shows it as it is,
// and reads it back.
package markdown

import (
	"regexp"
	"strings"
	"unicode"
)

// alwaysSpecial can be markup wherever it stands. GitHub adds "~" and "$" to CommonMark's.
const alwaysSpecial = "\\|<>[*`&~$"

// sometimesSpecial is left alone where it is safe, as in NO_GO or C#, so that the source stays readable.
const sometimesSpecial = "_#"

// Escape makes any text one line of plain text, fit for a cell or a heading.
func Escape(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	})
	for i, word := range words {
		words[i] = escapeWord([]rune(word))
	}
	return strings.Join(words, " ")
}

func escapeWord(word []rune) string {
	var out strings.Builder
	if strings.Trim(string(word), "#") == "" {
		out.WriteByte('\\') // it would open or close a heading
	}
	for i, r := range word {
		if strings.ContainsRune(alwaysSpecial, r) || r == '_' && !betweenLetters(word, i) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func betweenLetters(word []rune, i int) bool {
	isLetter := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	return i > 0 && i < len(word)-1 && isLetter(word[i-1]) && isLetter(word[i+1])
}

var (
	// blockStart matches the start of a list or a rule.
	blockStart = regexp.MustCompile(`^(?:(\d+)([.)](?: |$))|(-|\+(?: |$)))`)
	// escapedStart matches what Item makes of that, with or without the item's own marker.
	escapedStart = regexp.MustCompile(`^((?:- )?\d*)\\([-+.)])`)
)

// Item makes a list item of escaped text.
func Item(escaped string) string {
	return "- " + blockStart.ReplaceAllString(escaped, `$1\$2$3`)
}

// Unescape is the reverse of [Escape], and of what [Item] adds to it.
func Unescape(text string) string {
	text = escapedStart.ReplaceAllString(text, "$1$2")
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && strings.IndexByte(alwaysSpecial+sometimesSpecial, text[i+1]) >= 0 {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// Fence puts a text in a fence that is longer than any within it.
func Fence(text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	longest := 2
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "\n" + strings.Trim(text, "\r\n") + "\n" + fence
}
