package redact

import (
	"slices"
	"strings"
	"unicode"

	"github.com/git-deckent/git-deckent/runner/internal/lazy"
)

var (
	// placeholder marks a value that was made up for a test or a manual.
	placeholder = lazy.Compile(`(?i)example|dummy|fake|placeholder|changeme|your[_-]|redacted|not[_-]?a[_-]?real`)
	// exampleHost is where a password in an address opens nothing.
	exampleHost = lazy.Compile(`(?i)^@(localhost|127\.0\.0\.1|\[::1\]|[\w-]+([:/"'\s]|$)|([\w.-]+\.)?(example\.(com|org|net)|test|invalid|local)\b)`)
)

// Committed returns a credential that a line of a project's file holds, or nothing. It asks
// for more than [Text] does, since source is full of words such as "password" and "token".
func Committed(line string) string {
	for _, found := range find(line) {
		value := line[found.start:found.end]
		lead := line[found.lead:found.start]
		var likely bool
		switch {
		case strings.HasPrefix(value, keyBegins):
			// The marker alone on its line opens a key. Elsewhere, the key must follow.
			likely = strings.HasSuffix(line, "-----") || len(value) > 2*keyRun+longestName
		case lead == "": // its issuer's prefix, or the value of one of our own variables
			likely = !slices.Contains(literals(), value) || looksGenerated(value)
		case strings.HasPrefix(lead, "://"):
			likely = len(value) >= shortestLiteral && !exampleHost.MatchString(line[found.end:]) && !strings.Contains(strings.ToLower(value), "password")
		default:
			likely = looksGenerated(value) || isQuote(lead[len(lead)-1]) && looksLikePassword(value)
		}
		if likely && !placeholder.MatchString(value) {
			return value
		}
	}
	return ""
}

// looksGenerated tells a long, mixed value from a word, a name or a path.
func looksGenerated(value string) bool {
	const shortest = 16
	different := map[rune]bool{}
	for _, r := range value {
		different[r] = true
	}
	return len(value) >= shortest && len(different) >= 10 && random(value) && hasDigit(value) &&
		strings.ContainsFunc(value, unicode.IsLetter) && !strings.ContainsAny(value, ` ()<>{}\`) && !strings.Contains(value, "://")
}

// madeUp matches the passwords of tests and manuals.
var madeUp = lazy.Compile(`(?i)p[a@]ssw|secret|test|123|\s|\\`)

// looksLikePassword wants capitals, small letters and digits, as most rules for passwords do.
func looksLikePassword(value string) bool {
	const shortest = 10
	return len(value) >= shortest && hasDigit(value) && strings.ContainsFunc(value, unicode.IsUpper) && strings.ContainsFunc(value, unicode.IsLower) &&
		!madeUp.MatchString(value)
}
