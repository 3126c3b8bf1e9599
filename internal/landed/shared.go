package landed

import (
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/git/merge"
	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/state"
)

// A task and someone else may make the same edit. Once the task has landed, its
// last landing holds that edit, although the target had it already. If the task
// then drops the edit, the one rule would take the other's change off the target.

// sharedChange is a part of a last landing that someone else may have put on the target:
// the step from the tree without it to the tree with it.
type sharedChange struct {
	without, with string
}

// isOwnCopy reports whether the tips have a landing's contents from that landing, and
// not from someone's equal change. They do if they carry its trailer. So they
// do if a branch still holds it, since it has then been offered and not thrown away.
func (f Finder) isOwnCopy(ctx context.Context, landing state.LandedWork, work Work, tips []string) (bool, error) {
	signed, err := f.Objects().Mentions(ctx, Trailer(work.Task), work.Base, tips)
	if err != nil || signed {
		return signed, err
	}
	branches, err := f.Objects().BranchesWith(ctx, landing.Commit)
	return slices.ContainsFunc(branches, func(name string) bool { return !strings.Contains(name, "/agentdeck/") }), err
}

// OwnPart returns the snapshot less what onto had already of the step since the last landing.
// It returns "" if that is nothing.
func (f Finder) OwnPart(ctx context.Context, work Work, merged Merged, onto string) (string, error) {
	if merged.last == onto {
		return "", nil
	}
	own, err := f.Repo.Merge3(ctx, onto, merged.last, merged.Tree)
	if err != nil {
		return "", err
	}
	if !own.Clean() {
		// Where the two cannot be told apart, the task has changed something itself.
		files, err := f.Objects().Files(ctx, work.Tree)
		if err != nil {
			return "", err
		}
		asInTask := map[string]objects.Entry{}
		for _, path := range own.Conflicts {
			asInTask[path] = files[path]
		}
		own.Tree, err = f.Objects().With(ctx, own.Tree, asInTask)
		if err != nil {
			return "", err
		}
	}
	if own.Tree == work.Tree {
		return "", nil
	}
	return own.Tree, nil
}

// OthersTakenBack lists the files in which a merge into onto takes back a change
// that the task is not known to have put there.
func (f Finder) OthersTakenBack(ctx context.Context, merger *merge.Merger, work Work, merged Merged, onto string) ([]string, error) {
	if len(merged.maybeShared) == 0 {
		return nil, nil
	}
	start := merged.Step.From
	unclear := merged.Paths()
	for _, part := range slices.Backward(merged.maybeShared) {
		less, err := f.Repo.Merge3(ctx, part.with, start, part.without)
		if err != nil {
			return nil, err
		}
		start = less.Tree
		unclear = append(unclear, less.Conflicts...)
	}
	sparing, err := merger.Trees(ctx, start, onto, work.Tree)
	if err != nil {
		return nil, err
	}
	unclear = append(unclear, sparing.Paths()...)

	// A file counts if the merge changes it, and would do so otherwise without those parts.
	changed, err := f.Objects().Changes(ctx, onto, merged.Tree)
	if err != nil {
		return nil, err
	}
	differences, err := f.Objects().Changes(ctx, merged.Tree, sparing.Tree)
	var paths []string
	for _, difference := range differences {
		i := slices.IndexFunc(changed, func(c objects.Change) bool { return c.Path == difference.Path })
		if i < 0 || slices.Contains(unclear, difference.Path) {
			continue
		}
		// Sparing a change never removes a file of the target's. That is a rename being made again.
		if changed[i].Old.Exists() && !difference.New.Exists() {
			continue
		}
		paths = append(paths, difference.Path)
	}
	return paths, err
}
