package landed

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/internal/git/objects"
)

// Undone lists the files in which a merge into onto lacks something that the
// review shows, because that had landed and the target has since taken it out.
// Work that the target has edited further is not undone.
func (f Finder) Undone(ctx context.Context, work Work, merged Merged, onto string) ([]string, error) {
	if merged.Step.From == merged.Whole.From {
		return nil, nil // nothing had landed
	}
	wanted := work.Tree
	result := merged.Tree
	if !merged.Clean() {
		// There is no result to ask, so ask the target about the part that had landed.
		wanted = merged.Step.From
		result = onto
	}
	store := f.Objects()
	differences, err := store.ChangesWithRenames(ctx, wanted, result)
	if err != nil || len(differences) == 0 {
		return nil, err
	}
	shown, err := store.ChangesWithRenames(ctx, work.Base, wanted)
	if err != nil {
		return nil, err
	}

	since := map[string]objects.Change{}
	for _, difference := range differences {
		since[difference.Path] = difference
	}
	for _, difference := range differences {
		since[difference.OldPath] = difference
	}
	shown = slices.DeleteFunc(shown, func(change objects.Change) bool { return since[change.Path].Path == "" })
	if len(shown) == 0 {
		return nil, nil
	}
	versions, err := f.earlierVersions(ctx, work, merged.Whole, wanted)
	if err != nil {
		return nil, err
	}

	var paths []string
	for _, change := range shown {
		fate, err := f.fateOf(ctx, change, since[change.Path], versions[change.Path])
		lacking := fate == undone
		if err == nil && fate == edited {
			lacking, err = f.wasReverted(ctx, work, merged, change.Path, versions[change.Path])
		}
		if err != nil {
			return nil, err
		}
		if lacking {
			paths = append(paths, change.Path)
		}
	}
	return paths, nil
}

// earlierVersions returns, by path, what each file of the tree was in the task's
// earlier commits and landings. Reverting only the newest of them leads back to one.
func (f Finder) earlierVersions(ctx context.Context, work Work, whole Step, tree string) (map[string][]objects.Entry, error) {
	var trees []string
	for _, landing := range work.Lineage.Landed {
		trees = append(trees, landing.Tree)
	}
	for _, commit := range whole.Commits[max(len(whole.Commits)-maxCommitsTried, 0):] {
		trees = append(trees, commit.Tree)
	}
	slices.Sort(trees)
	versions := map[string][]objects.Entry{}
	for _, earlier := range slices.Compact(trees) {
		changes, err := f.Objects().ChangesWithRenames(ctx, earlier, tree)
		if err != nil {
			return nil, err
		}
		for _, change := range changes {
			if change.Old.Exists() && !slices.Contains(versions[change.Path], change.Old) {
				versions[change.Path] = append(versions[change.Path], change.Old)
			}
		}
	}
	return versions, nil
}

// fate is what the target has done with a task's change to one file.
type fate int

const (
	kept   fate = iota
	edited      // something else now stands in its place
	undone
)

// fateOf tells what the target's later change to a file has done with the task's.
func (f Finder) fateOf(ctx context.Context, task, later objects.Change, earlier []objects.Entry) (fate, error) {
	earlier = append(slices.Clone(earlier), task.Old)
	switch {
	case !task.New.Exists(), !later.New.Exists():
		return undone, nil // a deleted file is back, or a changed one is gone
	case later.OldPath != task.Path:
		return kept, nil // another file has taken its name
	case task.OldPath != task.Path && later.Path == task.OldPath:
		return undone, nil // it has its old name again
	case later.New.Mode != later.Old.Mode && slices.ContainsFunc(earlier, func(e objects.Entry) bool { return e.Mode == later.New.Mode }):
		return undone, nil
	case later.New.ID == later.Old.ID, task.Old.ID == task.New.ID:
		return kept, nil // one of the two left the content alone
	case later.New.ID == task.Old.ID:
		return undone, nil
	case !task.New.Regular() || !later.New.Regular():
		return fateOfWhole(later.New, earlier), nil
	}
	return f.fateOfLines(ctx, task, later, earlier)
}

// fateOfWhole is for a file that has no lines, and is now the given version.
func fateOfWhole(now objects.Entry, earlier []objects.Entry) fate {
	if isVersion(now, earlier) {
		return undone
	}
	return edited
}

func isVersion(file objects.Entry, versions []objects.Entry) bool {
	return slices.ContainsFunc(versions, func(version objects.Entry) bool { return version.ID == file.ID })
}
