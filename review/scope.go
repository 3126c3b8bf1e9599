package review

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
)

// InScope reports whether the scope lets a task write the file. Each entry may
// be a file, a folder or a glob; src/core does not cover src/core-extra.
func InScope(file string, scope state.Scope) bool {
	entries := slices.Concat(scope.Directories, scope.FilesWrite)
	file = normalize(file)
	return len(entries) == 0 || slices.ContainsFunc(entries, func(entry string) bool {
		entry = normalize(entry)
		return entry == "." || file == entry || strings.HasPrefix(file, entry+"/") ||
			doublestar.MatchUnvalidated(entry, file) || doublestar.MatchUnvalidated(entry+"/**", file)
	})
}

func normalize(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// changeInScope checks both names of a renamed file.
func changeInScope(change gitops.FileChange, scope state.Scope) bool {
	return InScope(change.Path, scope) && (change.OldPath == "" || InScope(change.OldPath, scope))
}

// OutOfScope lists the changed files that the scope does not cover.
func OutOfScope(changes []gitops.FileChange, scope state.Scope) []string {
	var outside []string
	for _, change := range changes {
		if !changeInScope(change, scope) {
			outside = append(outside, change.Path)
		}
	}
	return outside
}
