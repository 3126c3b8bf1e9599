package lang

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	// A format with fewer letters, such as "%s is %s", would fit anybody's sentence.
	fewestLetters = 4
	// A format with less text than this takes only words, or lists of them, for values.
	tellingLength = 14
	// longestMessage keeps a program's output from being searched.
	longestMessage = 8 << 10
)

// pattern recognises the texts that one format makes.
type pattern struct {
	english, translation string
	texts                []string
	verbs                []verb
	letters              int
	compiled             func() *regexp.Regexp
}

// patternsOf puts the formats that say the most first.
func patternsOf(entries map[string]string) (patterns []pattern) {
	for english, translation := range entries {
		p := pattern{english: english, translation: translation}
		p.texts, p.verbs = split(english)
		p.letters = countLetters(p.texts)
		if len(p.verbs) > 0 && p.letters >= fewestLetters {
			p.compiled = sync.OnceValue(p.compile)
			patterns = append(patterns, p)
		}
	}
	slices.SortFunc(patterns, func(a, b pattern) int { return cmp.Or(b.letters-a.letters, strings.Compare(a.english, b.english)) })
	return patterns
}

func (p pattern) compile() *regexp.Regexp {
	_, translated := split(p.translation)
	expression := "^" + regexp.QuoteMeta(p.texts[0])
	for i, v := range p.verbs {
		// A plain value ends with its line, unless it is a block that starts on the next.
		nests := slices.ContainsFunc(translated, func(t verb) bool { return t.arg == v.arg && t.nests() })
		value := `.*?|\n(?s:.*)`
		leads := i == 0 && p.texts[0] == ""
		telling := len(strings.Join(p.texts, "")) >= tellingLength
		switch {
		case strings.HasSuffix(v.spec, "d"):
			value = `-?\d+`
		case strings.HasSuffix(v.spec, "q"):
			value = `"(?:[^"\\]|\\.)*"`
		case nests && !leads:
			value = `(?s:.*?)`
		case !telling:
			value = `\S+(?:, \S+)*`
		case leads:
			value = `(?:[^:\n]|:\S)*?` // what stands before ": " belongs to an outer message
		}
		expression += "(" + value + ")" + regexp.QuoteMeta(p.texts[i+1])
	}
	return regexp.MustCompile(expression + "$")
}

// Retell translates English text whose values are already in it: an error, or a
// sentence from a record, which is English so that JSON is the same for all.
// What it does not recognise stays as it is.
func (c *Catalogue) Retell(text string) string {
	if c == nil || len(text) > longestMessage {
		return text
	}
	// A list of messages comes first, or its first one would take the rest for a value.
	foreign := func(part string) bool { return strings.Contains(part, "\n") || c.match(part) == nil }
	if parts := strings.Split(text, "; "); len(parts) > 1 && !slices.ContainsFunc(parts, foreign) {
		return c.retellEach(text, "; ")
	}
	if found := c.match(text); found != nil {
		return found()
	}
	if strings.Contains(text, "\n") {
		return c.retellEach(text, "\n")
	}
	if bare := strings.TrimLeft(text, " "); bare != text {
		return text[:len(text)-len(bare)] + c.Retell(bare)
	}
	// Whichever comes first: a place before ": ", or a sentence before "; ".
	if place, rest, found := strings.Cut(text, ": "); found && !strings.Contains(place, "; ") {
		return place + ": " + c.Retell(rest)
	}
	if first, rest, found := strings.Cut(text, "; "); found {
		return c.Retell(first) + "; " + c.Retell(rest)
	}
	return text
}

func (c *Catalogue) retellEach(text, between string) string {
	parts := strings.Split(text, between)
	for i, part := range parts {
		parts[i] = c.Retell(part)
	}
	return strings.Join(parts, between)
}

// match returns a way to translate the text as one message, or nil.
func (c *Catalogue) match(text string) func() string {
	if translation, known := c.entries[text]; known && !strings.Contains(text, "%") {
		return func() string { return translation }
	}
	for _, p := range c.patterns() {
		if !strings.HasPrefix(text, p.texts[0]) || slices.ContainsFunc(p.texts, func(part string) bool { return !strings.Contains(text, part) }) {
			continue
		}
		if found := p.compiled().FindStringSubmatch(text); found != nil {
			return func() string { return c.fill(p, found[1:]) }
		}
	}
	return nil
}

// fill puts the values that a pattern found into its translation.
func (c *Catalogue) fill(p pattern, values []string) string {
	texts, verbs := split(p.translation)
	filled := texts[0]
	for i, v := range verbs {
		value := values[slices.IndexFunc(p.verbs, func(source verb) bool { return source.arg == v.arg })]
		if v.nests() {
			value = c.Retell(value)
		}
		filled += value + texts[i+1]
	}
	return filled
}
