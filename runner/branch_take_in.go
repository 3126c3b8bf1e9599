package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/git-deckent/git-deckent/internal/landed"
	"github.com/git-deckent/git-deckent/runner/internal/land"
	"github.com/git-deckent/git-deckent/state"
)

// ErrTakeInConflict reports others' commits that conflict with what a task has yet to publish.
var ErrTakeInConflict = errors.New("others' commits conflict with a task")

// TakeInOptions says what to take into a published branch.
type TakeInOptions struct {
	// Commit is where the remote's Branch stands, and has been fetched. Known is where
	// it stood when it was last pushed or taken in, or empty. A force-push shows by that.
	Branch, Commit, Known string
	// Resolve leaves conflicts in a task's worktree, where they would be refused.
	Resolve bool
}

// TakeIn brings what others have pushed to a published branch into the local branch
// and into its tasks. It changes nothing if they have all of that already.
func (r *Runner) TakeIn(ctx context.Context, options TakeInOptions) (*BranchChange, error) {
	release, err := r.lockLanding(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	return r.takeIn(ctx, options)
}

func (r *Runner) takeIn(ctx context.Context, options TakeInOptions) (*BranchChange, error) {
	branch, err := r.openPublished(ctx, options.Branch)
	if err != nil {
		return nil, err
	}
	defer branch.unlockTasks()
	local := cmp.Or(branch.tip, options.Commit)
	joined, err := branch.Join(ctx, local, options.Commit, options.Known)
	if err != nil {
		return nil, err
	}
	// Once it is merged, history no longer tells the branch's work from its base's.
	if merged, err := (landed.Finder{Repo: r.Repo}).Contained(ctx, joined.Tip, slices.Concat(branch.Target, branch.Beneath)); err != nil {
		return nil, err
	} else if merged {
		return branch.carryOut(ctx, &land.Change{Tip: joined.Tip}, nil, branch.made)
	}

	change, err := branch.changeTo(ctx, local, joined)
	if err != nil {
		return nil, err
	}
	if change.Tip == branch.tip && !change.HasShares() {
		return branch.unchanged(), nil
	}
	pushed, err := r.Repo.Commits(ctx, []string{options.Commit}, append([]string{local, cmp.Or(options.Known, local)}, change.Fork.Heads...))
	if err != nil {
		return nil, err
	}
	result, err := branch.takeIntoTasks(ctx, change, options.Resolve)
	if err != nil {
		return nil, err
	}
	result.Commits = pushed
	if result.Rewritten {
		r.Notice(state.Say("%s now follows what others have pushed; its old commits ended in %.10s", result.Branch, result.Before))
	}
	return result, nil
}

// changeTo works out what the tasks have to follow when the branch goes from local to the joined tip.
func (b *publishedBranch) changeTo(ctx context.Context, local string, joined land.Joined) (*land.Change, error) {
	oldFork, err := b.ForkOf(ctx, joined.From)
	if err != nil {
		return nil, err
	}
	fork, err := b.ForkOf(ctx, joined.Tip)
	if err != nil {
		return nil, err
	}
	follows, err := b.Repo.IsAncestor(ctx, local, joined.Tip)
	if err != nil {
		return nil, err
	}
	forms, err := b.FormsAt(ctx, joined.From)
	if err != nil {
		return nil, err
	}
	change := &land.Change{
		Tip: joined.Tip, Fork: fork,
		Stacked: b.made.On != "", NewFork: !slices.Equal(oldFork.Heads, fork.Heads), Rewritten: !follows,
	}
	return change, b.ShareOut(ctx, change, forms)
}

func (b *publishedBranch) takeIntoTasks(ctx context.Context, change *land.Change, resolve bool) (*BranchChange, error) {
	if err := b.lockTasks(ctx); err != nil {
		return nil, err
	}
	followings, err := b.Follow(ctx, change)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(followings, land.Following.Conflicts); i >= 0 {
		conflict := followings[i]
		task := conflict.Look.Task
		if !resolve {
			return nil, state.Refuse("what others have pushed to %s conflicts with task %s in %s, so nothing has changed", b.Branch, task.ID, land.Names(conflict.After.Conflicted)).
				Because(ErrTakeInConflict).
				WithHint("have the conflicts marked and resolved with 'git deckent pr %s'", task.ID)
		}
		if land.HasAgent(task) { // markers are no use if it may not start
			if _, err := b.runner.TrustedSettings(b.runner.homeOf(task)); err != nil {
				return nil, err
			}
		}
	}
	made := b.made
	made.Base, err = b.BaseIn(ctx, change.Fork)
	if err != nil {
		return nil, err
	}
	return b.carryOut(ctx, change, followings, made)
}
