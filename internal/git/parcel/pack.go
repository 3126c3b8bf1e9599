package parcel

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
)

// Pack writes the work in dir, for [Receive]. It leaves the index and its lock to whoever works there.
func Pack(ctx context.Context, w io.Writer, dir string, have []string) error {
	if err := farAt(dir).pack(ctx, w, have, false); err != nil {
		return fmt.Errorf("pack the work: %w", err)
	}
	return nil
}

func (f *far) pack(ctx context.Context, w io.Writer, words []string, gone bool) error {
	if err := readJSON(f.folder, givenFile, &f.given); err != nil {
		return err
	}
	had := parseHave(words, f.given.ID)
	back := &returning{ID: f.given.ID, Count: had.count, Submodules: len(f.given.Submodules)}
	if gone || f.inSetup() {
		back.Idle = true
		return writeDescription(w, back)
	}
	checkout, err := f.describe(ctx, back, had)
	if err != nil {
		return err
	}
	if err := writeDescription(w, back); err != nil {
		return err
	}
	if err := f.packSubmodules(ctx, w, checkout.Repo, back.Files, words); err != nil {
		return err
	}
	if err := writeExtras(w, back.Large); err != nil {
		return err
	}
	return f.writePacks(ctx, w, checkout.Repo, back, had.objects)
}

// writePacks keeps the files apart from the commits, so that they are accepted even if a commit is not.
func (f *far) writePacks(ctx context.Context, w io.Writer, repo *gitops.Repo, back *returning, had []string) error {
	scratch, err := os.MkdirTemp(f.folder, "pack-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	shallowFile, err := cut(distinct(f.given.Cut, cutOf(repo.CommonDir))).writeIn(scratch)
	if err != nil {
		return err
	}
	refs, err := back.layOut(scratch, f.given.Head)
	if err != nil {
		return err
	}
	history := distinct(refs.Commits(), []string{back.Index.Tree})
	// The worker may have pruned some.
	present, err := existing(ctx, repo, slices.Concat(had, history))
	if err != nil {
		return err
	}
	had = without(had, without(had, present))
	history = without(history, without(history, present))
	if err := writePack(ctx, w, repo, shallowFile, back.trees(), had); err != nil {
		return err
	}
	return writePack(ctx, w, repo, shallowFile, history, slices.Concat(had, back.trees()))
}
