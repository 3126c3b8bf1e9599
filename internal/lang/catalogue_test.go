package lang

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCatalogue(t *testing.T) {
	entries, err := parse(turkishText)
	require.NoError(t, err, "tr.txt")
	source := projectSource(t)

	if missing := missingEntries(source, entries); missing != "" {
		// Printed bare, since the test's own log would indent it.
		fmt.Print(missing)
		t.Error("add the entries above to internal/lang/tr.txt, and fill in the second line of each")
	}
	for _, english := range slices.Sorted(maps.Keys(entries)) {
		// A leading %s may stand for the text that this one is appended to.
		if source.texts[english] == "" && source.texts[strings.TrimPrefix(english, "%s")] == "" {
			t.Errorf("no code says this any more; remove it from tr.txt: %q", english)
		} else if fault := compare(english, entries[english]); fault != "" {
			t.Errorf("%s:\n%q\n%q", fault, english, entries[english])
		}
	}
}

func missingEntries(source *source, entries map[string]string) string {
	var missing strings.Builder
	listed := map[string]bool{}
	file := ""
	for _, english := range source.order {
		if entries[english] != "" || listed[english] {
			continue
		}
		listed[english] = true
		if file != source.messages[english] {
			file = source.messages[english]
			fmt.Fprintf(&missing, "# %s\n\n", file)
		}
		fmt.Fprintf(&missing, "%q\n\"\"\n\n", english)
	}
	return missing.String()
}

// typed matches what a user must type as it stands: a quoted command, a flag, or the name of a flag's value.
var typed = regexp.MustCompile("'git [^']*'|\\B--[a-z][a-z-]*|`[^`]*`")

// compare says how a translation is untrue to its source, if it is.
func compare(english, translation string) string {
	if !slices.Equal(valuesOf(english), valuesOf(translation)) {
		return "the verbs differ"
	}
	bare := func(format string) string {
		texts, _ := split(format)
		return strings.Join(texts, "%")
	}
	for _, command := range typed.FindAllString(bare(english), -1) {
		if !strings.Contains(bare(translation), command) {
			return "the translation lacks " + command
		}
	}
	return ""
}

// valuesOf lists how a format prints each value. A translation may have %v for %s, and another width.
func valuesOf(format string) (values []string) {
	_, verbs := split(format)
	for _, v := range verbs {
		spec := strings.NewReplacer("v", "s", "w", "s").Replace(strings.TrimLeft(v.spec, "-0123456789"))
		values = append(values, fmt.Sprint(v.arg, " ", spec))
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func TestCompareFindsFaults(t *testing.T) {
	const english = "task %s has %d files; see 'git deckent review %[1]s' or --all"
	assert.Empty(t, compare(english, "%[2]d dosya, görev %[1]v; 'git deckent review %[1]s', --all"))
	for _, translation := range []string{
		"%d dosya, görev %s; 'git deckent review %[1]s', --all",
		"görev %s; 'git deckent review %[1]s', --all",
		"%s %d %s; 'git deckent review %[1]s', --all",
		"%s %d; 'git deckent incele %[1]s', --all",
		"%s %d; 'git deckent review %[1]s', --hepsi",
	} {
		assert.NotEmpty(t, compare(english, translation), translation)
	}
}

func TestMissingEntriesAreReadyToFillIn(t *testing.T) {
	source := readSource(t, fstest.MapFS{"cmd/a.go": {Data: []byte(`package a
const tail = " end"
func say(format string, args ...any) {}
func heading(width int, title string) { say(title) }
func f() {
	say("known")
	say("%s: %d")
	say("a \"quoted\"" + tail)
	heading(1, "handed on")
	_ = command{summary: "a summary", example: "no message"}
	_ = fmt.Errorf("an internal error, which needs no entry: %w")
}`)}})
	missing := missingEntries(source, map[string]string{"known": "bilinen"})
	entries, err := parse(strings.ReplaceAll(missing, "\n\"\"\n", "\n\"x\"\n"))
	require.NoError(t, err)
	assert.Equal(t, map[string]string{`a "quoted" end`: "x", "handed on": "x", "a summary": "x"}, entries)
}
