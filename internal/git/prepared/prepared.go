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
	"github.com/git-deckent/git-deckent/internal/git/gitdir"
	"github.com/git-deckent/git-deckent/internal/git/objects"
)

// recordFile lies in the checkout's git directory, and so goes wherever that goes.
const recordFile = "deckent-prepared.json"

// edit is what preparing did to one file.
type edit struct {
	// Path is bytes, since JSON would garble a name that is not UTF-8.
	Path      []byte
	Was, Made objects.Entry
	// Commit was checked out then, and Head is what that had.
	Commit string
	Head   objects.Entry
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
	return gitdir.Replace(checkout.GitDir, recordFile, data)
}

func storeOf(checkout *gitops.Checkout) objects.Store {
	return objects.Store{CommonDir: checkout.Repo.CommonDir}
}

// hiddenSnapshot leaves out what earlier preparing has changed.
func hiddenSnapshot(ctx context.Context, checkout *gitops.Checkout) (*gitops.Snapshot, error) {
	snap, err := checkout.Snapshot(ctx)
	if err == nil {
		_, err = Hide(ctx, checkout, snap, snap.Head)
	}
	return snap, err
}

// During calls prepare, and puts on record what that changed, even if it fails. If the
// checkout holds work since workBase, which may be empty, prepare cannot overwrite that.
func During(ctx context.Context, checkout *gitops.Checkout, workBase string, prepare func() error) error {
	before, err := Begin(ctx, checkout)
	if err != nil {
		return err
	}
	prepareErr := prepare()
	return cmp.Or(prepareErr, End(context.WithoutCancel(ctx), checkout, workBase, before))
}

// Begin is the first half of [During]. It returns the tree to give to [End].
func Begin(ctx context.Context, checkout *gitops.Checkout) (string, error) {
	before, err := hiddenSnapshot(ctx, checkout)
	if err != nil {
		return "", err
	}
	return before.Tree, nil
}

// End is the second half of [During].
func End(ctx context.Context, checkout *gitops.Checkout, workBase, before string) (err error) {
	if workBase != "" {
		err = putWorkBack(ctx, checkout, workBase, before)
	}
	return cmp.Or(err, Record(ctx, checkout, before))
}

// putWorkBack makes each file that differs between the base and the tree as the tree has it.
func putWorkBack(ctx context.Context, checkout *gitops.Checkout, base, tree string) error {
	store := storeOf(checkout)
	work, err := store.Changes(ctx, base, tree)
	if err != nil || len(work) == 0 {
		return err
	}
	now, err := checkout.Snapshot(ctx)
	if err != nil {
		return err
	}
	entries := map[string]objects.Entry{}
	for _, change := range work {
		entries[change.Path] = change.New
	}
	goal, err := store.With(ctx, now.Tree, entries)
	if err != nil || goal == now.Tree {
		return err
	}
	return checkout.SwitchFiles(ctx, now.Tree, goal)
}

// Record notes how the checkout differs from a tree or commit, as the result of preparing it.
func Record(ctx context.Context, checkout *gitops.Checkout, before string) error {
	after, err := hiddenSnapshot(ctx, checkout)
	if err != nil {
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
		edits[change.Path] = edit{Path: []byte(change.Path), Was: change.Old, Made: change.New, Commit: after.Head, Head: head[change.Path]}
	}
	return write(checkout, edits)
}
