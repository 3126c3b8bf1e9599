package review

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/internal/git/submodule"
)

// hideStaleSubmodules puts the base's gitlink into the look wherever a submodule
// has only stayed behind. That is not the task's work, and would take back someone else's.
func (r *Reviewer) hideStaleSubmodules(ctx context.Context, look *Look) error {
	bases := submodule.Bases{First: look.Task.Lineage.Anchor, Now: look.Base}
	if look.Checkout == nil || bases.Now == bases.First {
		return nil
	}
	checkout := submodule.Clone{Dir: look.Checkout.Dir, GitDir: look.Checkout.GitDir}
	if !checkout.ListsSubmodules() {
		return nil
	}
	snap := look.Snapshot
	changed := slices.DeleteFunc(slices.Clone(snap.Changed), func(path string) bool {
		return submodule.At(filepath.Join(checkout.Dir, path)).GitDir == ""
	})
	if len(changed) == 0 {
		return nil
	}
	stale, err := checkout.Stale(ctx, bases, changed)
	if err != nil || len(stale) == 0 {
		return err
	}

	entries := map[string]objects.Entry{}
	for _, link := range stale {
		entries[link.Path] = link.Entry()
		editedInside := slices.ContainsFunc(snap.Unsaved, func(file gitops.Unsaved) bool { return file.Path == link.Path })
		if !editedInside {
			snap.Changed = slices.DeleteFunc(snap.Changed, func(path string) bool { return path == link.Path })
		}
	}
	snap.Tree, err = r.finder().Objects().With(ctx, snap.Tree, entries)
	if err != nil {
		return err
	}
	look.Tree = snap.Tree
	return r.findBase(ctx, look)
}
