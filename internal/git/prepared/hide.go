package prepared

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/objects"
)

// Hide takes out of a snapshot each change that only preparing has made, and returns those paths.
func Hide(ctx context.Context, checkout *gitops.Checkout, snap *gitops.Snapshot, base string) ([]string, error) {
	entries, err := converted(ctx, checkout, snap)
	if err != nil {
		return nil, err
	}
	recorded, err := untouched(ctx, checkout, snap, base)
	if err != nil || len(entries)+len(recorded) == 0 {
		return nil, err
	}
	maps.Copy(entries, recorded)
	snap.Tree, err = storeOf(checkout).With(ctx, snap.Tree, entries)
	snap.Changed = slices.DeleteFunc(snap.Changed, func(path string) bool {
		_, hidden := entries[path]
		return hidden
	})
	// No tree holds these now, so a clean must set them aside as it does ignored files.
	for _, path := range slices.Sorted(maps.Keys(recorded)) {
		if _, err := os.Lstat(filepath.Join(checkout.Dir, path)); err == nil {
			snap.Ignored = append(snap.Ignored, path)
		}
	}
	return slices.Sorted(maps.Keys(entries)), err
}

// untouched returns, for each file that is still as preparing left it, what it would be otherwise.
func untouched(ctx context.Context, checkout *gitops.Checkout, snap *gitops.Snapshot, base string) (map[string]objects.Entry, error) {
	edits, err := read(checkout)
	if err != nil || len(edits) == 0 {
		return nil, err
	}
	var trees [3]map[string]objects.Entry
	for i, tree := range []string{snap.Tree, snap.Head, base} {
		trees[i], err = storeOf(checkout).Files(ctx, tree)
		if err != nil {
			return nil, err
		}
	}
	now := trees[0]
	head := trees[1]
	atBase := trees[2]
	entries := map[string]objects.Entry{}
	var committed []edit
	recorded := len(edits)
	for path, one := range edits {
		switch {
		case now[path] != one.Made && now[path] != one.Was && now[path] != atBase[path]:
			delete(edits, path) // someone has made it their own, and may yet come back to the same
		case now[path] != one.Made, now[path] == atBase[path] && head[path] == atBase[path]:
			// It has been put back for now, or the base has come to have the same.
		case head[path] == one.Head:
			entries[path] = one.Was
		case head[path] == one.Made:
			committed = append(committed, one)
		case head[path] == atBase[path]:
			entries[path] = atBase[path] // the task has taken in someone else's version
		}
	}
	if len(edits) < recorded {
		_ = write(checkout, edits) // the next look will find the same
	}
	return entries, addTakenAlong(ctx, checkout, committed, snap.Head, entries)
}

// addTakenAlong adds the files that a "git commit -a" took along: no commit has another version of them.
func addTakenAlong(ctx context.Context, checkout *gitops.Checkout, committed []edit, head string, entries map[string]objects.Entry) error {
	versions := map[string]map[string][]objects.Entry{}
	for _, one := range committed {
		if versions[one.Commit] == nil {
			var err error
			versions[one.Commit], err = committedVersions(ctx, checkout, one.Commit, head)
			if err != nil {
				return err
			}
		}
		if !slices.ContainsFunc(versions[one.Commit][string(one.Path)], func(entry objects.Entry) bool { return entry != one.Made }) {
			entries[string(one.Path)] = one.Was
		}
	}
	return nil
}

// committedVersions lists, by path, what the commits between the two have made of each file.
func committedVersions(ctx context.Context, checkout *gitops.Checkout, since, tip string) (map[string][]objects.Entry, error) {
	commits, err := gitIn(checkout, "rev-list", "--ignore-missing", tip, "^"+since, "--").Output(ctx)
	if err != nil {
		return nil, err
	}
	records, err := gitIn(checkout, "diff-tree", "--stdin", "-r", "-z", "--raw", "--no-abbrev", "--no-commit-id").Input(commits).Records(ctx)
	versions := map[string][]objects.Entry{}
	for pair := range slices.Chunk(records, 2) {
		change, _ := objects.ParseRaw(pair[0], pair[1])
		versions[change.Path] = append(versions[change.Path], change.New)
	}
	return versions, err
}

// GiveWay is for a checkout that is to go from one tree of the work to another. It
// returns the snapshot's tree, less what preparing changed in the files that differ
// between those. Such a file can then be replaced without a conflict.
func GiveWay(ctx context.Context, checkout *gitops.Checkout, snap *gitops.Snapshot, from, to string) (string, error) {
	copied := *snap
	copied.Changed = slices.Clone(snap.Changed)
	hidden, err := Hide(ctx, checkout, &copied, from)
	if err != nil || len(hidden) == 0 {
		return snap.Tree, err
	}
	store := storeOf(checkout)
	changes, err := store.Changes(ctx, from, to)
	if err != nil {
		return "", err
	}
	entries := map[string]objects.Entry{}
	for _, change := range changes {
		if _, found := slices.BinarySearch(hidden, change.Path); found {
			entries[change.Path] = change.Old
		}
	}
	return store.With(ctx, snap.Tree, entries)
}
