// Package inert keeps a text that the user did not write from acting on a forge, or telling of the user's machine.
package inert

import (
	"regexp"
	"sync"
)

const (
	// keyword has the words by which GitHub, Gitea and GitLab close or reopen an issue.
	keyword = `(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?|reopen(?:s|ed)?)`
	// gap is what may part a keyword from its issue. A forge may drop Markdown's signs before it looks.
	gap = `[\s\p{Z}:*_~\x60\\(\[<>"']`
	// issue is #1, !1, OWNER/NAME#1, GH-1, or the address of an issue or a pull request.
	issue = `(?:(?:[\w.-]*/[\w./-]*|[\w-]*)[#!]\d|gh-\d|(?:https?://|www\.)\S+/(?:issues|pulls?|work_items)/\d)`
)

var (
	closing = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)((?:\b|_)` + keyword + `)(` + gap + `+(?:issues?` + gap + `+)?` + issue + `|[#!]\d)`)
	})
	// mention leaves out an @ within a word, as in an e-mail address.
	mention = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[^a-zA-Z0-9])@([\pL\pN_])`) })
)

// Text returns the text so that it mentions nobody and closes no issue. A text that does neither stays as it is.
// The changes are visible, because a commit's message has no way to quote, and a forge may make one of a pull request's body.
func Text(text string) string {
	for {
		changed := closing().ReplaceAllString(text, "$1 ref.$2")
		changed = mention().ReplaceAllString(changed, "$1@ $2")
		if changed == text {
			return text
		}
		text = changed
	}
}
