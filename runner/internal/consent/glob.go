package consent

import (
	"path"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/lazy"
)

const maxMatches = 5000

var (
	escapes        = lazy.Compile(`(?s)\\(.)`)
	quotedEscapes  = lazy.Compile("\\\\([$`\"\\\\])")
	globCharacters = lazy.Compile(`[*?\[\\~=]`)
)

// glob returns the paths that a pattern matches, or its text if there are none.
func (l *line) glob(dir, text, pattern string) []string {
	paths := l.matches(dir, text, pattern)
	// Even echo would show the names, so what cannot be worked out must keep to this folder.
	l.explain(paths[0] != unknown || !strings.Contains(text, "/") && !isUnknown(text), errUnknownWords)
	return paths
}

func (l *line) matches(dir, text, pattern string) []string {
	bare := escapes().ReplaceAllString(pattern, "_")
	switch {
	case isMarked(text), strings.IndexAny(pattern, "~=") == 0, strings.Contains(bare, "["), strings.Contains(bare, "**"), strings.Contains(pattern, `\/`):
		return []string{unknown} // shells differ on these
	case (l.copied || len(l.replaced) > 0) && !strings.HasPrefix(text, "--include="):
		return []string{unknown} // it would match files that are not there yet
	}
	found := []string{""}
	for i, name := range strings.Split(pattern, "/") {
		var deeper []string
		for _, parent := range found {
			if i > 0 {
				parent += "/"
			}
			names, ok := l.matchIn(dir, parent, name)
			if !ok || len(deeper) > maxMatches {
				return []string{unknown}
			}
			deeper = append(deeper, names...)
		}
		found = deeper
	}
	var paths []string
	for _, match := range found {
		// Whether a name is there outside the worktree must not show either.
		if found, inside := l.locate(dir, match); inside && !exists(l.joinAsTyped(dir, match)) && !l.isCreated(found.path) {
			continue
		}
		if strings.HasPrefix(match, "-") || isMarked(match) || !l.mayRead(dir, match) {
			return []string{unknown}
		}
		paths = append(paths, matched+match)
	}
	if len(paths) == 0 {
		return []string{text}
	}
	return paths
}

// matchIn matches one name of a pattern in the folder parent.
func (l *line) matchIn(dir, parent, pattern string) (paths []string, ok bool) {
	if !strings.ContainsAny(escapes().ReplaceAllString(pattern, ""), "*?") {
		return []string{parent + escapes().ReplaceAllString(pattern, "$1")}, true
	}
	hidden := strings.HasPrefix(strings.TrimPrefix(pattern, `\`), ".")
	if up, _ := path.Match(pattern, ".."); up && hidden || !l.mayRead(dir, parent+".") {
		return nil, false
	}
	folder, _ := l.locate(dir, parent+".")
	for _, name := range l.namesIn(folder.path) {
		if fits, _ := path.Match(pattern, name); fits && (hidden || !strings.HasPrefix(name, ".")) {
			paths = append(paths, parent+name)
		}
	}
	return paths, true
}

// joinAsTyped keeps "..", which after a link leads elsewhere than it seems to.
func (p Policy) joinAsTyped(dir, name string) string {
	if path.IsAbs(name) {
		return p.local(name)
	}
	return dir + "/" + name
}
