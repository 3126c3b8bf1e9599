package style

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// unclearWords are words that a newcomer would have to decode, with what to say instead.
var unclearWords = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile(`^mend(s|ed|ing)?$`), `users "fix" things, and we "repair" what a crash left`},
	{regexp.MustCompile(`^(un)?(reconcil|settl)(e|es|ed|ing)$`), `say "repair" after a crash, and else name the step`},
	{regexp.MustCompile(`^(truth|footing|glances?|patient(ly)?|grounds?)$`), "name the thing itself"},
}

// wordPattern splits prose, and names such as mendTask, into words.
var wordPattern = regexp.MustCompile(`[A-Z]?[a-z]+`)

// releasedNames finds exported Go names, which are promised for good.
func releasedNames(t *testing.T) *regexp.Regexp {
	list, err := os.ReadFile("testdata/frozen/go.txt")
	require.NoError(t, err)
	names := []string{`json:"patient`} // a field of a stored record
	for _, name := range regexp.MustCompile(`\b[A-Z]\w+`).FindAllString(string(list), -1) {
		if adviceOn(name) != "" {
			names = append(names, name)
		}
	}
	return regexp.MustCompile(`\b(` + strings.Join(names, "|") + `)\b`)
}

func adviceOn(line string) string {
	for _, word := range wordPattern.FindAllString(line, -1) {
		if len(word) < len("mend") || !strings.ContainsAny(word[:1], "mursftgpMURSFTGP") {
			continue // most words, and the patterns are slow
		}
		for _, unclear := range unclearWords {
			if unclear.pattern.MatchString(strings.ToLower(word)) {
				return word + ": " + unclear.advice
			}
		}
	}
	return ""
}

func TestPlainWords(t *testing.T) {
	files := projectFiles(t, ".go", ".js", ".md", ".txtar")
	released := releasedNames(t)
	for _, name := range files {
		if strings.HasPrefix(name, "internal/style/") {
			continue
		}
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		for i, line := range strings.Split(name+"\n"+string(text), "\n") {
			if adviceOn(line) == "" {
				continue
			}
			if advice := adviceOn(released.ReplaceAllString(line, "")); advice != "" {
				t.Errorf("%s:%d: %s", name, i, advice)
			}
		}
	}
}

func TestUnclearWordsAreFound(t *testing.T) {
	for _, line := range []string{"mend it", "func truthOf()", "r.settleHere()", "type glance struct", "waitPatiently"} {
		assert.NotEmpty(t, adviceOn(line), line)
	}
	for _, line := range []string{"commit --amend", "in the background", "recommended settings"} {
		assert.Empty(t, adviceOn(line), line)
	}
}
