package judging

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/internal/pattern"
	"github.com/git-deckent/git-deckent/runner/internal/manifest"
	"github.com/git-deckent/git-deckent/state/config"
)

// Edits is what the work does to the judging files.
type Edits struct {
	// Paths lists those that it changes, removes or overrides. Adding a file of tests does none of that.
	Paths []string
	// Trees have the work's code and dependencies, with the base's judging files. Each must pass.
	// A second one keeps the work's version of the scripts that may be programs under test.
	Trees []string
	// WithNewTests is like the first, but keeps the tests that the work only adds. It is
	// for a check that demands coverage, which new code cannot have without them.
	WithNewTests string
	// WithOldPackages is like the first, but has the base's manifests and lockfiles whole. It is
	// for an installer that refuses the old runner beside the new dependencies.
	WithOldPackages string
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
	restored, err := w.restoreAll(ctx, atBase, scripts)
	if err != nil || len(restored) == 0 {
		return Edits{}, err
	}

	all := maps.Clone(restored)
	for _, change := range w.Changes {
		if !change.Old.Exists() && w.IsTest(change.Path) {
			all[change.Path] = change.Old // it may need a helper as the work has it
		}
	}
	certain := maps.Clone(all)
	withOldPackages := maps.Clone(all)
	withNewTests := maps.Clone(restored)
	hasCertain := false
	for _, change := range w.Changes {
		_, isRestored := restored[change.Path]
		if scripts.doubtful[change.Path] && w.Role(change.Path) == Code {
			delete(certain, change.Path)
		} else if isRestored {
			hasCertain = true
		}
		if manifest.Is(change.Path) {
			withOldPackages[change.Path] = change.Old
		}
		if change.Old.Exists() && w.onlyAddsTests(change) {
			delete(withNewTests, change.Path)
		}
	}
	if !hasCertain {
		certain = all
	}

	first, err := w.store.With(ctx, w.tree, all)
	// Most work makes the others no different from the first.
	treeWith := func(entries map[string]objects.Entry) string {
		tree := first
		if err == nil && !maps.Equal(entries, all) {
			tree, err = w.store.With(ctx, w.tree, entries)
		}
		return tree
	}
	edits := Edits{
		Paths:           w.withoutMoved(slices.Sorted(maps.Keys(restored))),
		Trees:           slices.Compact([]string{first, treeWith(certain)}),
		WithNewTests:    treeWith(withNewTests),
		WithOldPackages: treeWith(withOldPackages),
	}
	return edits, err
}

// withoutMoved leaves out the test data that has only moved, unless nothing else has been touched.
func (w *Work) withoutMoved(paths []string) []string {
	arrived := map[objects.Entry]bool{}
	for _, change := range w.Changes {
		if !change.Old.Exists() && w.Role(change.Path) == Data {
			arrived[change.New] = true
		}
	}
	moved := map[string]bool{}
	for _, change := range w.Changes {
		moved[change.Path] = !change.New.Exists() && arrived[change.Old] && w.Role(change.Path) == Data
	}
	if rest := slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return moved[file] }); len(rest) > 0 {
		return rest
	}
	return paths
}

// restoreAll returns each judging file that the work touches, as the base would have it.
func (w *Work) restoreAll(ctx context.Context, atBase map[string]objects.Entry, scripts *scriptFinder) (map[string]objects.Entry, error) {
	baseHasFolder := foldersOf(atBase)
	restored, err := w.restoreManifests(ctx, baseHasFolder)
	for _, change := range w.Changes {
		if err != nil {
			return nil, err
		}
		added := !change.Old.Exists()
		switch {
		case w.isExcluded(change.Path):
		case scripts.found[change.Path], !added && w.Role(change.Path) != Code, w.switchesOff(change, atBase),
			added && (w.overrides(change, baseHasFolder) || scripts.makesTargetExist(change.Path, baseHasFolder)):
			restored[change.Path] = change.Old
		case !added && change.New.Regular() && !change.Unread:
			if text := withInlineTests(change.Path, change.After, change.Before); text != change.After {
				restored[change.Path], err = w.withText(ctx, change.New, text)
			}
		}
	}
	return restored, err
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
	texts := manifest.Restore(files)
	for file, change := range changes {
		text, differs := texts[file]
		isGone := !change.New.Regular() && !manifest.IsLockfile(file)
		if !differs && !isGone {
			continue
		}
		if text == change.Before || change.Unread || !change.New.Regular() {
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
