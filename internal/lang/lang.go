// Package lang puts the messages that people read into their language.
//
// A catalogue is keyed by the English format string. A value is never
// translated, since it may be anybody's text, unless it is an error, a
// [state.Message], or a string printed with %v.
package lang

import (
	_ "embed"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/git-deckent/git-deckent/state"
)

//go:embed tr.txt
var turkishText string

var turkish = sync.OnceValue(func() *Catalogue {
	entries, _ := parse(turkishText) // a test holds the file to its format
	return newCatalogue(entries, unicode.TurkishCase)
})

// Catalogue holds one language's messages. The nil catalogue is English.
type Catalogue struct {
	entries  map[string]string
	letters  unicode.SpecialCase
	patterns func() []pattern
}

// For returns the catalogue for a value of the setting "language".
func For(language string) *Catalogue {
	if strings.EqualFold(language, "tr") {
		return turkish()
	}
	return nil
}

func newCatalogue(entries map[string]string, letters unicode.SpecialCase) *Catalogue {
	return &Catalogue{entries, letters, sync.OnceValue(func() []pattern { return patternsOf(entries) })}
}

// parse reads pairs of lines, each a quoted Go string: a message, then its translation.
func parse(text string) (map[string]string, error) {
	entries := map[string]string{}
	english := ""
	number := 0
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		value, err := strconv.Unquote(line)
		switch {
		case err != nil:
			return entries, fmt.Errorf("line %d is not a quoted string", number)
		case english == "" && entries[value] != "":
			return entries, fmt.Errorf("line %d repeats a message", number)
		case english == "":
			english = value
		case value == "":
			english = "" // not filled in yet
		default:
			entries[english] = value
			english = ""
		}
	}
	if english != "" {
		return entries, errors.New("the last message has no second line")
	}
	return entries, nil
}

// Text translates a message that has no values. It takes only an exact match, so
// it suits a text that may be somebody else's.
func (c *Catalogue) Text(english string) string {
	if c != nil && c.entries[english] != "" {
		return c.entries[english]
	}
	return english
}

// Upper goes by the language's alphabet, in which the capital of i may be İ.
func (c *Catalogue) Upper(text string) string {
	if c == nil {
		return strings.ToUpper(text)
	}
	return strings.ToUpperSpecial(c.letters, text)
}

// Translate returns the format and the values to print in place of the given ones.
func (c *Catalogue) Translate(format string, args []any) (string, []any) {
	if c == nil {
		return format, args
	}
	format = c.Text(format)
	args = slices.Clone(args)
	_, verbs := split(format)
	for i, arg := range args {
		switch value := arg.(type) {
		case state.Message:
			args[i] = c.say(value)
		case error:
			args[i] = errors.New(c.explain(value)) // still an error, which may have several lines
		default:
			text := reflect.ValueOf(arg)
			if text.Kind() == reflect.String && slices.ContainsFunc(verbs, func(v verb) bool { return v.arg == i && v.nests() }) {
				args[i] = reflect.ValueOf(c.Retell(text.String())).Convert(text.Type()).Interface()
			}
		}
	}
	return format, args
}

func (c *Catalogue) say(m state.Message) string {
	format, args := c.Translate(m.Format, m.Args)
	return fmt.Sprintf(format, args...)
}

func (c *Catalogue) explain(err error) string {
	if joined, ok := err.(interface{ Unwrap() []error }); ok && errors.Join(joined.Unwrap()...).Error() == err.Error() {
		var lines []string
		for _, part := range joined.Unwrap() {
			lines = append(lines, c.explain(part))
		}
		return strings.Join(lines, "\n")
	}
	var refusal *state.Refusal
	if errors.As(err, &refusal) && refusal.Error() == err.Error() {
		return c.say(refusal.What)
	}
	return c.Retell(err.Error())
}
