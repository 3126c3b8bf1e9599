package land

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
)

// Joined is a local branch with what others have pushed.
type Joined struct {
	Tip string
	// From is the old commit of which Tip keeps all that others have not removed.
	From string
}

// Join works out where the local branch is to stand, now that its remote has gone from
// the commit known to pushed. known may be empty. The result has no merge commit of its own.
func (f Follower) Join(ctx context.Context, local, pushed, known string) (Joined, error) {
	shared, err := f.Repo.MergeBases(ctx, local, pushed)
	switch {
	case err != nil:
		return Joined{}, err
	case slices.Contains(shared, local):
		return Joined{Tip: pushed, From: local}, nil
	case pushed == known:
		return Joined{Tip: local, From: local}, nil
	case len(shared) == 0:
		return Joined{}, f.joinByHand(pushed)
	case known == "":
		known = shared[0]
	}
	isLocal, err := f.Repo.IsAncestor(ctx, known, local)
	if err != nil {
		return Joined{}, err
	}
	isPushed, err := f.Repo.IsAncestor(ctx, known, pushed)
	switch {
	case err != nil:
		return Joined{}, err
	case isLocal && !isPushed: // a force-push
		return f.unpushedOnTop(ctx, local, pushed, known)
	case slices.Contains(shared, pushed):
		return Joined{Tip: local, From: local}, nil
	case isLocal:
		return f.unpushedOnTop(ctx, local, pushed, shared[0])
	case isPushed:
		return f.pushedOnTop(ctx, local, pushed, known)
	}
	return Joined{}, f.joinByHand(pushed)
}

// unpushedOnTop puts the local commits since the given one on top of what was pushed.
// If they do not apply, they leave the branch, provided that the tasks can publish them again.
func (f Follower) unpushedOnTop(ctx context.Context, local, pushed, since string) (Joined, error) {
	tip, err := f.copyPlain(ctx, since, local, pushed)
	if err != nil || tip != "" {
		return Joined{Tip: tip, From: local}, err
	}
	onlyTasks, err := f.HoldsOnlyTasks(ctx, local)
	if err != nil {
		return Joined{}, err
	}
	if !onlyTasks || slices.ContainsFunc(f.Tasks, func(task *state.Task) bool { return !f.CanFollow(task) }) {
		return Joined{}, f.joinByHand(pushed)
	}
	return Joined{Tip: pushed, From: since}, nil
}

// pushedOnTop is for a local branch that has been moved, while others went on from its old tip.
func (f Follower) pushedOnTop(ctx context.Context, local, pushed, known string) (Joined, error) {
	merged, err := f.Merger.Trees(ctx, known, local, pushed)
	if err != nil {
		return Joined{}, err
	}
	if tree, err := f.Repo.Tree(ctx, local); err != nil || merged.Clean() && merged.Tree == tree {
		return Joined{Tip: local, From: local}, err
	}
	tip, err := f.copyPlain(ctx, known, pushed, local)
	if err == nil && tip == "" {
		err = f.joinByHand(pushed)
	}
	return Joined{Tip: tip, From: local}, err
}

// copyPlain copies the commits between since and tip onto another. It returns "" if one is a merge, or conflicts.
func (f Follower) copyPlain(ctx context.Context, since, tip, onto string) (string, error) {
	commits, err := f.Repo.Commits(ctx, []string{tip}, []string{since})
	if err != nil || slices.ContainsFunc(commits, func(commit gitops.Commit) bool { return len(commit.Parents) != 1 }) {
		return "", err
	}
	slices.Reverse(commits)
	tree, err := f.Repo.Tree(ctx, onto)
	if err != nil {
		return "", err
	}
	done, err := replay(ctx, f.Merger, commits, tree)
	if err != nil || done.stopped {
		return "", err
	}
	return f.commitCopies(ctx, done.copies, onto)
}

// commitCopies makes the copies as a rebase would, with their authors and messages.
func (f Follower) commitCopies(ctx context.Context, copies []gitops.NewCommit, head string) (_ string, err error) {
	for _, commit := range copies {
		head, err = f.Repo.CopyCommit(ctx, commit.Like, commit.Tree, head)
		if err != nil {
			return "", err
		}
	}
	return head, nil
}

func (f Follower) joinByHand(pushed string) error {
	return state.Refuse("what others have pushed to %s cannot be joined with the commits that only you have there, so nothing has changed", f.Branch).
		WithHint("join them with 'git switch %s && git merge %.10s', then run the same command again", quote(f.Branch), pushed)
}
