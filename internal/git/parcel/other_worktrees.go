package parcel

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
)

// maxOtherWorktrees is how many of them are saved. Any more are only counted.
const maxOtherWorktrees = 10

// otherWorktree is a worktree that the worker has added, with files that no branch holds. They would go with the container.
type otherWorktree struct {
	Dir rawPath
	// Tree is empty if the files could not be read.
	Tree string
}

// otherWorktrees leaves out those that count as unsaved work of the checkout itself.
func (f *far) otherWorktrees(ctx context.Context, checkout *gitops.Checkout, known []unsaved) ([]otherWorktree, error) {
	worktrees, err := checkout.Repo.Worktrees(ctx)
	if err != nil || len(worktrees) < 2 {
		return nil, err
	}
	var others []otherWorktree
	for _, worktree := range worktrees[1:] { // the first is the checkout
		isKnown := slices.ContainsFunc(known, func(one unsaved) bool { return filepath.Join(f.dir, string(one.Path)) == worktree.Dir })
		other := openAt(ctx, worktree.Dir)
		if isKnown || other == nil || other.Repo.CommonDir != checkout.Repo.CommonDir {
			continue
		}
		snap, err := other.Snapshot(ctx)
		if err != nil {
			others = append(others, otherWorktree{Dir: rawPath(worktree.Dir)})
			continue
		}
		onNoBranch, _ := git(other, "rev-list", "-1", "HEAD", "--not", "--branches").Line(ctx) // there may be no commit yet
		if len(snap.Changed) > 0 || onNoBranch != "" {
			others = append(others, otherWorktree{Dir: rawPath(worktree.Dir), Tree: snap.Tree})
		}
	}
	return others, nil
}

// savedOthers are the other worktrees whose files travel.
func (back *returning) savedOthers() []otherWorktree {
	return back.Others[:min(len(back.Others), maxOtherWorktrees)]
}

func (a *arrival) reportOthers(ctx context.Context) error {
	saved := a.back.savedOthers()
	if more := len(a.back.Others) - len(saved); more > 0 {
		a.warn("the work in %d more of the worker's own worktrees did not come back from the container", more)
	}
	for _, other := range saved {
		dir := plain(string(other.Dir))
		if other.Tree == "" {
			a.warn("the worker's own worktree %s could not be read, so what was uncommitted there did not come back from the container", dir)
			continue
		}
		ref, err := a.save(ctx, other.Tree, "The files of another worktree")
		if err != nil {
			return err
		}
		a.warn("the worker left work in a worktree of its own, %s, which is no part of the task; %s keeps its files", dir, ref)
	}
	return nil
}
