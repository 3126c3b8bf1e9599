package land

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// This is the last guard before a branch moves. It compares lists of paths, and
// uses nothing of the planner, so that one mistake cannot get past both.

// CheckReviewed refuses to take a branch from tip to result if a path would change
// that is in no task's review, nor in the last landing of one.
func CheckReviewed(ctx context.Context, repo *gitops.Repo, tip, result string, looks []*review.Look) error {
	store := objectsOf(repo)
	strangers, err := changedPaths(ctx, store, tip, result)
	if err != nil {
		return err
	}
	// Each source of paths costs more than the one before, and is seldom needed.
	for _, pathsOf := range []func(context.Context, *gitops.Repo, string, *review.Look) ([]string, error){
		reviewedPaths, lastLandedPaths, renamedPaths,
	} {
		for _, look := range looks {
			if len(strangers) == 0 {
				return nil
			}
			paths, err := pathsOf(ctx, repo, tip, look)
			if err != nil {
				return err
			}
			slices.Sort(paths)
			strangers = slices.DeleteFunc(strangers, func(path string) bool {
				_, known := slices.BinarySearch(paths, path)
				return known
			})
		}
	}
	if len(strangers) == 0 {
		return nil
	}
	return state.Refuse("nothing has landed: this would change %s, which no review shows", Names(strangers)).
		WithHint("bring the target into each task with 'git deckent update ID', then review it and land again")
}

func reviewedPaths(ctx context.Context, repo *gitops.Repo, _ string, look *review.Look) ([]string, error) {
	return changedPaths(ctx, objectsOf(repo), look.Base, look.Tree)
}

// lastLandedPaths lists what the task had changed when it last landed, by our record or by a merge of the user's.
func lastLandedPaths(ctx context.Context, repo *gitops.Repo, tip string, look *review.Look) ([]string, error) {
	var landings []state.Work
	for _, landing := range slices.Backward(look.Task.Lineage.Landed) {
		// One that the tip lacks may have arrived there squashed.
		landings = append(landings, landing.Work)
		if arrived, err := repo.IsAncestor(ctx, landing.Commit, tip); err != nil {
			return nil, err
		} else if arrived {
			break
		}
	}
	shared, err := repo.MergeBases(ctx, look.Head, tip)
	if err != nil {
		return nil, err
	}
	for _, commit := range shared {
		if older, err := repo.IsAncestor(ctx, commit, look.Base); err != nil {
			return nil, err
		} else if !older {
			landings = append(landings, state.Work{Base: look.Base, Tree: commit})
		}
	}

	var paths []string
	for _, landing := range landings {
		changed, err := changedPaths(ctx, objectsOf(repo), landing.Base, landing.Tree)
		if err != nil {
			return nil, err
		}
		paths = append(paths, changed...)
	}
	return paths, nil
}

// renamedPaths lists the names that the target has since given to the task's files.
func renamedPaths(ctx context.Context, repo *gitops.Repo, tip string, look *review.Look) ([]string, error) {
	own, err := reviewedPaths(ctx, repo, tip, look)
	if err != nil {
		return nil, err
	}
	earlier, err := lastLandedPaths(ctx, repo, tip, look)
	if err != nil {
		return nil, err
	}
	own = append(own, earlier...)

	starts, err := repo.MergeBases(ctx, look.Head, tip)
	if err != nil {
		return nil, err
	}
	starts = append(starts, look.Base, look.Tree)
	for _, landing := range look.Task.Lineage.Landed {
		starts = append(starts, landing.Tree)
	}
	var paths []string
	for _, start := range starts {
		changes, err := objectsOf(repo).ChangesWithRenames(ctx, start, tip)
		if err != nil {
			return nil, err
		}
		for _, change := range changes {
			if change.OldPath != change.Path && slices.Contains(own, change.OldPath) {
				paths = append(paths, change.Path)
			}
		}
	}
	return paths, nil
}

// changedPaths lists the paths that differ between two trees. A rename counts at both ends.
func changedPaths(ctx context.Context, store objects.Store, from, to string) ([]string, error) {
	changes, err := store.Changes(ctx, from, to)
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	return paths, err
}

func objectsOf(repo *gitops.Repo) objects.Store { return objects.Store{CommonDir: repo.CommonDir} }
