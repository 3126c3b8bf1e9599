package redact

import (
	"slices"
	"strings"
)

// kind is what a name says about its value.
type kind int

const (
	ordinary kind = iota
	secret        // one word
	phrase        // chosen by a person, so perhaps plain words
	header        // the rest of the line
)

// endings go by the end of a name, which leaves token_count and input_tokens alone.
var endings = [...]struct {
	text string
	kind kind
}{
	{"password", phrase},
	{"passwd", phrase},
	{"passphrase", phrase},
	{"_pass", phrase},
	{"_pwd", phrase},
	{"secret", secret},
	{"token", secret},
	{"credential", secret},
	{"credentials", secret},
	{"_auth", secret},
	{"authorization", header},
	{"cookie", header},
}

var (
	secretKeys = []string{"api", "access", "secret", "private", "signing", "encryption", "master", "account"}
	// descriptions end the names of variables that only tell about a secret.
	descriptions = []string{
		"FILE", "PATH", "DIR", "URL", "URI", "NAME", "ID", "TYPE", "COUNT", "LIMIT", "BUDGET", "LENGTH",
		"SIZE", "TTL", "MS", "SECONDS", "ENV", "HELPER", "COMMAND", "ENABLED", "SOCK", "STORE", "USAGE",
	}
)

// SecretName reports whether a key or variable of that name holds a credential.
func SecretName(name string) bool { return classify(name) != ordinary }

func classify(name string) kind {
	if found := byEnding(name); found != ordinary {
		return found
	}
	// A variable may go on after the telling word, as API_KEY_STAGING does.
	last := strings.LastIndexByte(name, '_')
	if last < 0 || name != strings.ToUpper(name) || slices.Contains(descriptions, name[last+1:]) {
		return ordinary
	}
	for ; last > 0; last = strings.LastIndexByte(name, '_') {
		name = name[:last]
		if byEnding(name) != ordinary && !endsWith(name, "_auth") {
			return secret
		}
	}
	return ordinary
}

func byEnding(name string) kind {
	name = name[:skipBack(name, len(name), 2, isDigit)]
	for _, ending := range &endings {
		if endsWith(name, ending.text) {
			return ending.kind
		}
	}
	if endsWith(name, "key") {
		name = strings.TrimRight(name[:len(name)-len("key")], "_-.")
		if slices.ContainsFunc(secretKeys, func(word string) bool { return endsWith(name, word) }) {
			return secret
		}
	}
	return ordinary
}

func endsWith(s, lower string) bool {
	return len(s) >= len(lower) && s[len(s)-1]|0x20 == lower[len(lower)-1] && strings.EqualFold(s[len(s)-len(lower):], lower)
}
