package body

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/git-deckent/git-deckent/internal/inert"
	"github.com/git-deckent/git-deckent/runner"
)

const (
	// maxTitleBytes leaves room for a draft's prefix within the forges' 255 characters.
	maxTitleBytes = 160
	// width is where a quoted line is broken, since a forge does not wrap a block of code.
	width = 100
)

// Title makes a title of a subject that anyone may have written, and of our own ending.
func Title(subject, ending string) string {
	line := strings.Join(strings.Fields(runner.Redacted(subject)), " ")
	// Making it inert may lengthen it, and cutting it may make it act, so both are repeated.
	title := inert.Text(line)
	for len(title) > maxTitleBytes {
		line = cut(line, min(len(line)-1, maxTitleBytes))
		title = inert.Text(line + "…")
	}
	return title + ending
}

// quote puts anyone's text into a block of code, where no link, picture or tag comes alive. It is
// made inert as well, because a forge may make a commit's message of the body, where a block means nothing.
func quote(text string, limit int) string {
	text = runner.Redacted(text)
	if len(text) > limit {
		text = cut(text, limit) + "\n[the rest is left out]"
	}
	text = strings.ReplaceAll(inert.Text(wrap(text)), "<!--", "<! --") // so that it cannot pass for a marker
	text = landedTrailer().ReplaceAllString(text, "$1 $2")
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + "text\n" + text + "\n" + fence
}

// landedTrailer matches the trailer by which a task would seem to have landed with a squashed pull request.
var landedTrailer = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(deckent)-(task\s*:)`) })

// cut keeps at most so many bytes, and whole characters.
func cut(text string, limit int) string {
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

// wrap breaks long lines at spaces.
func wrap(text string) string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		for len(line) > width {
			end := strings.LastIndexByte(line[:width+1], ' ')
			if end < 0 {
				end = strings.IndexByte(line, ' ')
			}
			if end < 0 {
				break
			}
			lines = append(lines, strings.TrimRight(line[:end], " "))
			line = line[end+1:]
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
