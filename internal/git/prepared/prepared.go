// Package prepared tells what preparing a worktree changed from what its worker did.
//
// What a hook or set-up writes is put on record. What git itself changes, by
// converting a file on its way out and back in, is found by checking it out again.
package prepared

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/objects"
)

// recordFile lies in the checkout's git directory, and so goes wherever that goes.
const recordFile = "deckent-prepared.json"

// edit is what preparing did to one file.
type edit struct {
	// Path is bytes, since JSON would garble a name that is not UTF-8.
	Path      []byte
	Was, Made objects.Entry
	// Head is what the checked-out commit had then.
	Head objects.Entry
}

func read(checkout *gitops.Checkout) (map[string]edit, error) {
	edits := map[string]edit{}
	file := filepath.Join(checkout.GitDir, recordFile)
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return edits, nil
	} else if err != nil {
		return nil, err
	}
	var list []edit
	if err := json.Unmarshal(data, &list); err != nil {
		return nil, fmt.Errorf("%s is damaged; delete it, and what set-up changed will count as work: %w", file, err)
	}
	for _, one := range list {
		edits[string(one.Path)] = one
	}
	return edits, nil
}

func write(checkout *gitops.Checkout, edits map[string]edit) error {
	data, err := json.Marshal(slices.Collect(maps.Values(edits)))
	if err != nil {
		return err
	}
	file := filepath.Join(checkout.GitDir, recordFile)
	if err := os.WriteFile(file+".new", data, 0o600); err != nil {
		return err
	}
	return os.Rename(file+".new", file)
}

func storeOf(checkout *gitops.Checkout) objects.Store {
	return objects.Store{CommonDir: checkout.Repo.CommonDir}
}

// During calls prepare, and puts on record what that changed, even if it fails.
func During(ctx context.Context, checkout *gitops.Checkout, prepare func() error) error {
	before, err := checkout.Snapshot(ctx)
	if err != nil {
		return err
	}
	if _, err := Hide(ctx, checkout, before, before.Head); err != nil {
		return err
	}
	prepareErr := prepare()
	return cmp.Or(prepareErr, Record(context.WithoutCancel(ctx), checkout, before.Tree))
}

// Record notes how the checkout differs from a tree or commit, as the result of preparing it.
func Record(ctx context.Context, checkout *gitops.Checkout, before string) error {
	after, err := checkout.Snapshot(ctx)
	if err != nil {
		return err
	}
	if _, err := Hide(ctx, checkout, after, after.Head); err != nil {
		return err
	}
	store := storeOf(checkout)
	changes, err := store.Changes(ctx, before, after.Tree)
	if err != nil || len(changes) == 0 {
		return err
	}
	head, err := store.Files(ctx, after.Head)
	if err != nil {
		return err
	}
	edits, err := read(checkout)
	if err != nil {
		return err
	}
	for _, change := range changes {
		edits[change.Path] = edit{Path: []byte(change.Path), Was: change.Old, Made: change.New, Head: head[change.Path]}
	}
	return write(checkout, edits)
}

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
	for path, one := range edits {
		switch {
		case now[path] != one.Made, now[path] == atBase[path] && head[path] == atBase[path]:
			// Someone has changed it since, or the base has come to have the same.
		case head[path] == one.Head, head[path] == one.Made:
			entries[path] = one.Was // also if "git commit -a" has taken it along
		case head[path] == atBase[path]:
			entries[path] = atBase[path] // the task has taken in someone else's version
		}
	}
	return entries, nil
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
