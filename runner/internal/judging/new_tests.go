package judging

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/runner/internal/manifest"
	"github.com/git-deckent/git-deckent/state"
)

// TestsOnBase returns a tree with the base's code, and the work's tests and dependencies.
// It is empty if the work adds or changes no test.
func (w *Work) TestsOnBase(ctx context.Context) (tree string, err error) {
	entries := map[string]objects.Entry{}
	hasTests := false
	needsLibrary := slices.ContainsFunc(w.Changes, addsDependency)
	for _, change := range w.Changes {
		switch {
		case w.IsTest(change.Path):
			entries[change.Path] = change.New
			hasTests = hasTests || change.New.Exists()
		case manifest.Is(change.Path) && needsLibrary:
			entries[change.Path] = change.New // else a new test could fail for lack of a library
		case change.Old.Regular() && change.New.Regular() && !change.Unread:
			if text := withInlineTests(change.Path, change.Before, change.After); text != change.Before {
				hasTests = true
				entries[change.Path], err = w.withText(ctx, change.Old, text)
			}
		}
		if err != nil {
			return "", err
		}
	}
	if !hasTests {
		return "", nil
	}
	return w.store.With(ctx, w.base, entries)
}

func addsDependency(change Change) bool {
	known := manifest.Dependencies(change.Path, change.Before)
	return slices.ContainsFunc(manifest.Dependencies(change.Path, change.After), func(name string) bool { return !slices.Contains(known, name) })
}

// InlineTestSize returns how many of a change's lines are in tests that share the file with code.
func InlineTestSize(change Change) (size state.Size) {
	counts := map[string]int{}
	for _, line := range inlineTestLines(change.Path, change.Before) {
		counts[line]--
	}
	for _, line := range inlineTestLines(change.Path, change.After) {
		counts[line]++
	}
	for _, count := range counts {
		size.Added += max(count, 0)
		size.Removed += max(-count, 0)
	}
	return size
}

// TestsGained returns about how many more tests a file has after the change.
func (w *Work) TestsGained(change Change) int {
	if w.Role(change.Path) != Test {
		return len(InlineTests(change.Path, change.After)) - len(InlineTests(change.Path, change.Before))
	}
	count := func(text string) int { return len(definesTests().FindAllStringIndex(text, -1)) }
	before, after, _ := change.Middle()
	gained := count(after) - count(before)
	mayBeOneTest := gained == 0 && testNames.MatchString(path.Base(change.Path)) && !strings.HasSuffix(change.Path, ".go")
	switch {
	case mayBeOneTest && !change.Old.Exists():
		return 1
	case mayBeOneTest && !change.New.Exists():
		return -1
	}
	return gained
}
