package lang

import (
	"strconv"
	"strings"
)

// verb is a place in a format, such as %[2]q, and the value that fills it.
type verb struct {
	arg int
	// spec has the flags and the letter, without the index.
	spec string
}

// nests reports whether the value is itself a message.
func (v verb) nests() bool { return strings.ContainsAny(v.spec, "vw") }

// split returns the verbs of a format, and the texts before, between and after them.
func split(format string) (texts []string, verbs []verb) {
	text := ""
	next := 0
	for {
		before, rest, found := strings.Cut(format, "%")
		text += before
		end := strings.IndexFunc(rest, func(r rune) bool { return !strings.ContainsRune("+-#.[]0123456789", r) })
		if !found || end < 0 {
			return append(texts, text), verbs
		}
		spec := rest[:end+1]
		format = rest[end+1:]
		if spec == "%" {
			text += "%"
			continue
		}
		if flags, indexed, found := strings.Cut(spec, "["); found {
			index, letter, _ := strings.Cut(indexed, "]")
			next, _ = strconv.Atoi(index)
			next--
			spec = flags + letter
		}
		texts = append(texts, text)
		verbs = append(verbs, verb{next, spec})
		text = ""
		next++
	}
}

func countLetters(texts []string) (count int) {
	for _, r := range strings.ToLower(strings.Join(texts, "")) {
		if r >= 'a' && r <= 'z' {
			count++
		}
	}
	return count
}
