package land

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/internal/landed"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// Following is how one task follows its branch.
type Following struct {
	Look *review.Look
	// After is how the task is to stand, or nil if it stays as it is.
	After *state.Standing
	// Landing is its work as the branch then has it. The next round starts from there.
	Landing state.LandedWork
}

// Conflicts reports whether the task is left with conflicts.
func (f Following) Conflicts() bool { return f.After != nil && len(f.After.Conflicted) > 0 }

// Follow works out how each of the looks follows the change. It changes nothing; conflicts are in a standing's Conflicted.
func (f Follower) Follow(ctx context.Context, change *Change) ([]Following, error) {
	var all []Following
	forms := slices.Clone(change.forms)
	for i, form := range change.forms {
		look := lookOf(f.Looks, form.Task)
		if look == nil {
			continue
		}
		following, err := f.followOne(ctx, change, look, form, forms[:i])
		if err != nil {
			return nil, err
		}
		all = append(all, following)
		forms[i].Work = following.Landing.Work
	}
	return all, nil
}

// followOne takes a task from its old form to the new one, with whatever it has done since.
func (f Follower) followOne(ctx context.Context, change *Change, look *review.Look, old Form, earlier []Form) (Following, error) {
	after, err := Standing(ctx, look)
	if err != nil {
		return Following{}, err
	}
	base, err := f.baseFor(ctx, change, look, old, earlier)
	if err != nil {
		return Following{}, err
	}
	own := old.Work
	published := old.Tree // as seen from the task's present base
	if base != nil {
		own.Base = base.commit
		own.Tree, err = f.sumAsIn(ctx, base.commit, []Form{old}, change.Tip)
		if err != nil {
			return Following{}, err
		}
		published, err = f.sumAsIn(ctx, look.Base, []Form{old}, old.Tree)
		if err != nil {
			return Following{}, err
		}
	}

	var lost []string
	if base != nil && base.commit != look.Base {
		lost, err = f.standOn(ctx, look, *base, &after)
		if err != nil {
			return Following{}, err
		}
		own.Head = base.commit
		if look.Head == old.Head {
			own.Head = after.Head
		}
	}
	following := Following{Look: look}
	following.Landing, err = f.newLanding(ctx, change, own)
	if err != nil {
		return Following{}, err
	}

	merged, err := f.Merger.Trees(ctx, published, following.Landing.Tree, look.Tree)
	if err != nil {
		return Following{}, err
	}
	if merged.Clean() && merged.Tree == look.Tree && after.Anchor == look.Task.Lineage.Anchor {
		return following, nil
	}
	after.Conflicted = merged.Paths()
	after.Tree, after.Choices, err = leaveChoices(ctx, f.finder().Objects(), merged)
	if err != nil {
		return Following{}, err
	}
	following.After = &after
	return following, f.markConflicts(ctx, look, &after, lost)
}

// newLanding returns the record of a task's own work with its share of others'.
func (f Follower) newLanding(ctx context.Context, change *Change, own state.Work) (landing state.LandedWork, err error) {
	landing = state.LandedWork{Work: own, Commit: change.Tip}
	landing.Tree, err = f.withShare(ctx, change, own.Task, own.Tree)
	if err != nil {
		return landing, err
	}
	landing.Snapshot, err = f.Repo.CommitTree(ctx, landing.Tree, "Published work of task "+string(own.Task), own.Head)
	if err == nil && landing.Tree != own.Tree {
		// With this on record, a later round asks before it takes others' changes back.
		landing.Own, err = f.Repo.CommitTree(ctx, own.Tree, "Own part of landed work", own.Base)
	}
	return landing, err
}

// standOn puts the task's commits and index on a new base. It returns the messages of the commits that become uncommitted work.
func (f Follower) standOn(ctx context.Context, look *review.Look, base followedBase, after *state.Standing) (lost []string, err error) {
	after.Anchor = base.commit
	after.Taken = nil
	after.Inherited = base.inherited
	after.Stacking = stillStacked(after.Stacking, base.inherited)
	commits, err := f.finder().Commits(ctx, workOf(look))
	if err != nil {
		return nil, err
	}
	tree, err := f.Repo.Tree(ctx, base.commit)
	if err != nil {
		return nil, err
	}
	after.Head, lost, err = f.replayCommits(ctx, f.Merger, look, landed.Step{Commits: commits, CommitsFrom: look.Base}, base.commit, tree)
	if err != nil {
		return nil, err
	}

	staged, err := f.Repo.Merge3(ctx, look.Head, after.Head, after.IndexTree)
	after.IndexTree = after.Head
	if staged.Clean() {
		after.IndexTree = staged.Tree
	}
	return lost, err
}

// markConflicts readies a standing that has conflicts for whoever resolves them, as an update does.
func (f Follower) markConflicts(ctx context.Context, look *review.Look, after *state.Standing, lost []string) (err error) {
	if len(after.Conflicted) == 0 {
		return nil
	}
	after.Tree, err = f.listLeft(ctx, look, after)
	if err != nil {
		return err
	}
	id := look.Task.ID
	why := state.Say("task %s conflicts with %v in %s", id, f.Branch, Names(after.Conflicted))
	addResolution(after, look, state.Resolution{Clash: state.Clash{Task: id, Kind: state.ClashConflict, Why: why.String()}, Messages: lost})
	if len(after.Choices) > 0 {
		after.IndexTree, err = f.finder().Objects().With(ctx, after.IndexTree, leftEntries(after.Choices))
	}
	return err
}
