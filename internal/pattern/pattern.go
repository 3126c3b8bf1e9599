// Package pattern matches paths against the globs of a setting.
package pattern

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Decide reads the globs as git reads a .gitignore: one with no slash inside it
// matches at any depth, a folder stands for all that is in it, "!" takes paths
// out again, and the last match wins. It reports whether any matched at all.
func Decide(globs []string, path string) (included, matched bool) {
	for _, glob := range slices.Backward(globs) {
		glob, excludes := strings.CutPrefix(glob, "!")
		glob = strings.TrimSuffix(glob, "/")
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		glob = strings.TrimPrefix(glob, "/")
		if doublestar.MatchUnvalidated(glob, path) || doublestar.MatchUnvalidated(glob+"/**", path) {
			return !excludes, true
		}
	}
	return false, false
}

// Match is [Decide] for a caller with no rule of its own.
func Match(globs []string, path string) bool {
	included, _ := Decide(globs, path)
	return included
}
