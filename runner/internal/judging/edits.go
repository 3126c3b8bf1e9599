package judging

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/internal/pattern"
	"github.com/git-deckent/git-deckent/runner/internal/manifest"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// Edits is what the work does to the judging files.
type Edits struct {
	// Paths lists those that it changes, removes or overrides. Adding a test does none of that.
	Paths []string
	// Tree has the work's code and dependencies, with the base's judging files. It is empty if Paths is.
	Tree string
}

// Edits finds what the work does to the files by which the checks judge.
func (w *Work) Edits(ctx context.Context, checks []config.Check) (Edits, error) {
	atBase, err := w.store.Files(ctx, w.base)
	if err != nil {
		return Edits{}, err
	}
	scripts, err := w.scriptsOf(ctx, checks, atBase)
	if err != nil {
		return Edits{}, err
	}
	baseHasFolder := foldersOf(atBase)

	restored, err := w.restoreManifests(ctx, baseHasFolder)
	if err != nil {
		return Edits{}, err
	}
	var newTests []string
	for _, change := range w.Changes {
		added := !change.Old.Exists()
		switch {
		case w.isExcluded(change.Path):
		case scripts[change.Path], !added && w.Role(change.Path) != Code, added && w.overrides(change, baseHasFolder):
			restored[change.Path] = change.Old
		case added && w.IsTest(change.Path):
			newTests = append(newTests, change.Path)
		case !added && change.New.Regular() && !change.Unread:
			if text := withInlineTests(change.Path, change.After, change.Before); text != change.After {
				restored[change.Path], err = w.withText(ctx, change.New, text)
			}
		}
		if err != nil {
			return Edits{}, err
		}
	}
	if len(restored) == 0 {
		return Edits{}, nil
	}

	edits := Edits{Paths: slices.Sorted(maps.Keys(restored))}
	for _, file := range newTests {
		restored[file] = objects.Entry{} // it may need a helper as the work has it
	}
	edits.Tree, err = w.store.With(ctx, w.tree, restored)
	return edits, err
}

func (w *Work) isExcluded(file string) bool {
	included, matched := pattern.Decide(w.settings.TestPaths, file)
	return matched && !included
}

// restoreManifests returns each manifest and lockfile in which the work changes more than dependencies.
func (w *Work) restoreManifests(ctx context.Context, baseHasFolder func(string) bool) (map[string]objects.Entry, error) {
	var files []manifest.File
	changes := map[string]Change{}
	for _, change := range w.Changes {
		isNewPackage := !change.Old.Exists() && !baseHasFolder(path.Dir(change.Path))
		if manifest.Is(change.Path) && w.Role(change.Path) == Code && !w.isExcluded(change.Path) && !isNewPackage {
			files = append(files, manifest.File{Path: change.Path, Before: change.Before, After: change.After})
			changes[change.Path] = change
		}
	}
	restored := map[string]objects.Entry{}
	for file, text := range manifest.Restore(files) {
		change := changes[file]
		if text == change.Before || change.Unread || !change.New.Exists() {
			restored[file] = change.Old
			continue
		}
		entry, err := w.withText(ctx, change.New, text)
		if err != nil {
			return nil, err
		}
		restored[file] = entry
	}
	return restored, nil
}

// foldersOf returns a function that reports whether any of the files lies in or below a folder.
func foldersOf(files map[string]objects.Entry) func(string) bool {
	folders := map[string]bool{".": true}
	for file := range files {
		for folder := path.Dir(file); !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
		}
	}
	return func(folder string) bool { return folders[folder] }
}

// TestsOnBase returns a tree with the base's code, and the work's tests and dependencies.
// It is empty if the work adds or changes no test.
func (w *Work) TestsOnBase(ctx context.Context) (tree string, err error) {
	entries := map[string]objects.Entry{}
	hasTests := false
	for _, change := range w.Changes {
		switch {
		case w.IsTest(change.Path):
			entries[change.Path] = change.New
			hasTests = hasTests || change.New.Exists()
		case manifest.Is(change.Path):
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
