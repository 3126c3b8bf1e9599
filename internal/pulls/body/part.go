package body

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/state"
)

// part is a piece of a body that is ours. It stands between two comments, of which the second has its digest.
type part struct{ name, text string }

const endPrefix = "<!-- /deckent "

func (p part) begin() string { return "<!-- deckent " + p.name + " -->" }

func (p part) marked() string {
	return p.begin() + "\n" + p.text + "\n\n" + endPrefix + p.name + " " + digestOf(p.text) + " -->"
}

func digestOf(text string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(text))) }

// remember keeps the text, so that a later run can tell what people have added to it. The store may be nil.
func (p part) remember(store *state.Store) {
	if store != nil && p.text != "" {
		store.Cache(cacheName(digestOf(p.text)), p.text)
	}
}

func cacheName(digest string) string { return "pull-body-" + digest }

// putInto replaces the part's earlier text in the body, or adds the part. Lines that people wrote inside it move below it.
func (p part) putInto(body string, store *state.Store) string {
	ending := regexp.MustCompile(endPrefix + regexp.QuoteMeta(p.name) + ` ([0-9a-f]+) -->`)
	start := strings.LastIndex(body, p.begin())
	if start < 0 {
		return p.addTo(body)
	}
	before := body[:start]
	inside := body[start+len(p.begin()):]
	end := ending.FindStringSubmatchIndex(inside)
	if end == nil { // someone has deleted the end, so there is no telling whose the text is
		return p.addTo(before + inside)
	}
	old := strings.TrimSpace(inside[:end[0]])
	digest := inside[end[2]:end[3]]
	after := inside[end[1]:]
	if digest == digestOf(p.text) {
		return body
	}
	if digest != digestOf(old) {
		after = p.addedTo(old, digest, store) + after
	}
	if p.text == "" {
		return before + strings.TrimLeft(after, "\n")
	}
	return before + p.marked() + after
}

// addTo puts the stack first, and a task after the last of our parts.
func (p part) addTo(body string) string {
	last := strings.LastIndex(body, endPrefix)
	switch {
	case p.text == "":
		return body
	case body == "":
		return p.marked()
	case p.name == stackPart:
		return p.marked() + "\n\n" + body
	case last < 0:
		return body + "\n\n" + p.marked()
	}
	line, _, _ := strings.Cut(body[last:], "\n")
	end := last + len(line)
	return body[:end] + "\n\n" + p.marked() + body[end:]
}

// addedTo returns the lines of an edited part that are not ours. Without the remembered text, it keeps too many rather than too few.
func (p part) addedTo(edited, digest string, store *state.Store) string {
	written := p.text
	if store != nil {
		written = cmp.Or(state.Cached[string](store, cacheName(digest)), written)
	}
	added := strings.Join(linesBesides(strings.Split(written, "\n"), edited), "\n")
	if strings.TrimSpace(added) == "" {
		return ""
	}
	return "\n\n" + strings.Trim(added, "\n")
}

// linesBesides leaves our lines out of a text. Someone's paragraphs stay apart, and their blocks of code stay whole.
func linesBesides(ours []string, text string) (kept []string) {
	fence := ""
	inTheirBlock := false
	for line := range strings.SplitSeq(text, "\n") {
		isOurs := slices.Contains(ours, line)
		opens := fence == "" && strings.HasPrefix(line, "```")
		if opens {
			fence = strings.TrimSuffix(line, strings.TrimLeft(line, "`"))
			inTheirBlock = !isOurs || line == fence // ours name a language
		}
		endsParagraph := line == "" && len(kept) > 0 && kept[len(kept)-1] != ""
		if inTheirBlock || !isOurs || endsParagraph {
			kept = append(kept, line)
		}
		if !opens && strings.TrimSpace(line) == fence {
			fence = ""
			inTheirBlock = false
		}
	}
	return kept
}
