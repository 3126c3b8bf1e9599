package redact

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"sync"
)

// ownLiterals are the lines of this process's own secret variables.
var ownLiterals = sync.OnceValue(func() []string { return secretValues(os.Environ()) })

// added holds the lines that were given to [Add].
var added struct {
	sync.RWMutex
	lines []string
}

// Add has this process hide the values from now on, whatever their shape.
// It is for a container's secrets, which are in no variable here.
func Add(values []string) {
	added.Lock()
	defer added.Unlock()
	for _, value := range values {
		for _, line := range linesToHide(value) {
			if !slices.Contains(added.lines, line) {
				added.lines = append(added.lines, line)
			}
		}
	}
}

// literals returns the texts that are hidden wherever they stand.
func literals() []string {
	added.RLock()
	defer added.RUnlock()
	if len(added.lines) == 0 {
		return ownLiterals()
	}
	return slices.Concat(ownLiterals(), added.lines)
}

func secretValues(environ []string) (values []string) {
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		if SecretName(name) {
			values = append(values, linesToHide(value)...)
		}
	}
	return values
}

func linesToHide(value string) (lines []string) {
	for line := range strings.Lines(value) {
		line = strings.TrimSpace(line)
		if len(line) >= shortestLiteral && !strings.Contains(Mask, line) {
			lines = append(lines, Spellings(line)...)
		}
	}
	return lines
}

// Spellings returns the text as it stands between the quotes of JSON, with and without HTML's
// characters escaped, and as it is. The longest comes first, and none comes twice.
func Spellings(text string) []string {
	return slices.Compact([]string{inJSON(text, true), inJSON(text, false), text})
}

func inJSON(text string, escapeHTML bool) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(escapeHTML)
	_ = encoder.Encode(text)
	return strings.TrimSuffix(quoted.String()[1:], "\"\n")
}
