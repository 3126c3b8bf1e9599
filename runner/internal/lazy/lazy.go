// Package lazy has regular expressions that are compiled when they are first used.
// Every command pays for one that a package compiles at its start.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns the compiled expression.
type Regexp func() *regexp.Regexp

// Compile is [regexp.MustCompile], put off.
func Compile(pattern string) Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// MatchString saves a pair of brackets in the commonest use.
func (r Regexp) MatchString(text string) bool { return r().MatchString(text) }
