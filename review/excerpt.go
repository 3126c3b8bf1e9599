package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/badbytes"
	"github.com/git-deckent/git-deckent/state"
)

const (
	excerptContext = 3   // lines on either side
	excerptWidth   = 300 // bytes of a line
)

// Excerpt quotes a line of the work with its neighbours. If the work has no such file, it quotes
// the base, or else the work as it was last seen. Line 0 only makes sure that the file is there.
func (r *Reviewer) Excerpt(ctx context.Context, look *Look, path string, line int) (string, error) {
	for _, tree := range []string{look.Tree, look.Base, cmp.Or(look.Task.Lineage.Seen.Tree, look.Base)} {
		entries, err := r.Repo.ListTree(ctx, tree)
		if err != nil {
			return "", err
		}
		i := slices.IndexFunc(entries, func(entry gitops.TreeEntry) bool { return entry.Path == path })
		if i < 0 {
			continue
		}
		switch {
		case line == 0:
			return "", nil
		case entries[i].Submodule:
			return quoteLines(path, "Subproject commit "+entries[i].ID, line) // its one line in a diff
		}
		content, err := r.Repo.ReadFile(ctx, tree, path)
		if err != nil {
			return "", err
		}
		return quoteLines(path, content, line)
	}
	return "", state.Refuse("task %s has no file %s", look.Task.ID, path).
		WithHint("give the path as 'git deckent review %s --name-only' prints it", look.Task.ID)
}

func quoteLines(path, content string, line int) (string, error) {
	lines := slices.Collect(strings.Lines(strings.TrimPrefix(content, "\ufeff")))
	switch {
	case strings.ContainsRune(content, 0):
		return "", state.Refuse("%s is binary, and has no lines", path).WithHint("leave out the line, to comment on the whole file")
	case line < 1 || line > len(lines):
		return "", state.Refuse("%s has %d line(s), so there is no line %d", path, len(lines), line).
			WithHint("count in the file as it is now, or leave out the line, to comment on the whole file")
	}
	var quoted []string
	last := min(line+excerptContext, len(lines))
	for n := max(line-excerptContext, 1); n <= last; n++ {
		text := badbytes.Spell(strings.TrimRight(lines[n-1], "\r\n"))
		mark := " "
		if len(text) > excerptWidth {
			text = strings.ToValidUTF8(text[:excerptWidth], "") + "…"
		}
		if n == line {
			mark = ">"
		}
		quoted = append(quoted, fmt.Sprintf("%s %*d | %s", mark, len(fmt.Sprint(last)), n, text))
	}
	return strings.Join(quoted, "\n"), nil
}
