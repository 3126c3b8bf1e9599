package config

import (
	"errors"
	"strings"
)

// ValidationError lists everything that is wrong with a configuration.
type ValidationError struct {
	// Errors has one line per problem, naming its file and key.
	Errors []string
}

func (e *ValidationError) Error() string {
	if len(e.Errors) == 1 {
		return "invalid configuration: " + e.Errors[0]
	}
	return "invalid configuration:" + indent(e.Errors)
}

// Hint says what to type next.
func (*ValidationError) Hint() string {
	return "correct it where it is set; 'git deckent config set KEY VALUE' writes .deckent/config.json"
}

// UntrustedError means that the project has commands which the user has not accepted.
type UntrustedError struct {
	// Items has one line per thing to accept.
	Items []string
}

func (e *UntrustedError) Error() string {
	return "this project's commands are new or have changed, and are not trusted yet:" + indent(e.Items)
}

// Hint says what to type next.
func (*UntrustedError) Hint() string {
	return "read them, then accept them with 'git deckent trust' (in automation, set DECKENT_TRUST=1)"
}

func indent(lines []string) string {
	return "\n  " + strings.Join(lines, "\n  ")
}

// ErrNotHarmless is the cause of refusing a key that is not [Harmless].
var ErrNotHarmless = errors.New("the setting is not harmless")
