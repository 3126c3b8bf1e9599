package land

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/landed"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// Branch is one that a landing has made, and that still exists.
type Branch struct {
	state.MadeBranch
	Tip string
}

// FindMade returns the named branch, or nil if it does not exist or no landing made it.
func FindMade(ctx context.Context, reviewer *review.Reviewer, name string) (*Branch, error) {
	ref, err := reviewer.Repo.FirstRef(ctx, "refs/heads/"+name)
	if err != nil || ref.ID == "" {
		return nil, err
	}
	made, err := recordOf(reviewer.Store, name)
	if err != nil || made == nil {
		return nil, err
	}
	if kept, err := reviewer.Repo.ExistingCommits(ctx, []string{made.First}); err != nil || len(kept) == 0 {
		return nil, err
	}
	if holds, err := reviewer.Repo.IsAncestor(ctx, made.First, ref.ID); err != nil || !holds {
		return nil, err
	}
	return &Branch{MadeBranch: *made, Tip: ref.ID}, nil
}

// RefuseReplaced is for a made branch that has been reset or rewritten by hand. Once it has another name, ours is made again.
func RefuseReplaced(ctx context.Context, repo *gitops.Repo, name string) error {
	aside, err := freeName(ctx, repo, name)
	if err != nil {
		return err
	}
	return state.Refuse("the branch %s is not as 'land' has left it", name).
		WithHint("put it aside with 'git branch -m %s %s', then run the same command again", quote(name), quote(aside))
}

// recordOf returns the record of a branch, or nil. A store from before there were such records has only the landing.
func recordOf(store *state.Store, name string) (*state.MadeBranch, error) {
	branches, err := store.MadeBranches()
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(branches, func(made state.MadeBranch) bool { return made.Name == name }); i >= 0 {
		return &branches[i], nil
	}
	landings, err := store.Landings()
	for _, l := range slices.Backward(landings) {
		if l.Branch != name || l.Before != "" || l.Made != nil || l.Doing != "" {
			continue
		}
		made := &state.MadeBranch{Name: name, First: l.After}
		for _, part := range l.Tasks {
			made.Tasks = append(made.Tasks, part.Task)
		}
		return made, nil
	}
	return nil, err
}

// RecordBranch replaces a branch's record, and makes its tasks agree on what it is stacked on.
func RecordBranch(store *state.Store, name string, made *state.MadeBranch) error {
	if err := store.SetMadeBranch(name, made); err != nil || made == nil {
		return err
	}
	isOutdated := func(t *state.Task) bool {
		return t.Published != nil && t.Published.Branch == name && t.Published.On != made.On
	}
	for _, id := range made.Tasks {
		if task, err := store.Task(id); err != nil || !isOutdated(task) {
			continue
		}
		if _, err := store.EditTask(id, func(t *state.Task) { t.Published.On = made.On }); err != nil {
			return err
		}
	}
	return nil
}

// mergedInto reports whether all that the branch holds has reached the commit, by merge, rebase or squash.
func (b Branch) mergedInto(ctx context.Context, finder landed.Finder, commit string) (bool, error) {
	forks, err := finder.Repo.MergeBases(ctx, b.Tip, commit)
	if err != nil || len(forks) == 0 || forks[0] == commit && commit != b.Tip {
		return false, err
	}
	if forks[0] == b.Tip {
		return true, nil
	}
	return finder.In(ctx, forks[0], b.Tip, commit)
}

// lastRound returns the task's newest landing that the branch contains, or nil.
func (b Branch) lastRound(ctx context.Context, finder landed.Finder, task *state.Task) (*state.LandedWork, error) {
	if !slices.Contains(b.Tasks, task.ID) {
		return nil, nil
	}
	for _, round := range slices.Backward(task.Lineage.Landed) {
		if contained, err := finder.Contained(ctx, round.Commit, []string{b.Tip}); err != nil || contained {
			return &round, err
		}
	}
	return nil, nil
}
