package landed

import (
	"context"

	"github.com/git-deckent/git-deckent/internal/git/objects"
)

// maxVersionsTried bounds how many of a file's newest versions are searched for a revert.
const maxVersionsTried = 50

// wasReverted reports whether one of the target's commits took the landed work out
// of a file, and none has put it back. If the same place was written to afterwards,
// the file alone looks as if the work had been edited further.
func (f Finder) wasReverted(ctx context.Context, work Work, merged Merged, path string, earlier []objects.Entry) (bool, error) {
	if merged.arrival == "" {
		return false, nil
	}
	store := f.Objects()
	ends, err := store.At(ctx, path, work.Base, merged.Step.From)
	if err != nil || !ends[1].Regular() || ends[0] == ends[1] {
		return false, err
	}
	landed := objects.Change{OldPath: path, Path: path, Old: ends[0], New: ends[1]}
	versions, err := store.Versions(ctx, path, merged.arrival, merged.tips, maxVersionsTried)
	if err != nil {
		return false, err
	}
	for _, version := range versions {
		if !version.Regular() {
			return !version.Exists(), nil
		}
		fate, err := f.fateOf(ctx, landed, objects.Change{OldPath: path, Path: path, Old: landed.New, New: version}, earlier)
		if err != nil || fate != edited {
			return fate == undone, err
		}
	}
	return false, nil
}
