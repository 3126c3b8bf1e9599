package runner

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/runner/internal/land"
	"github.com/git-deckent/git-deckent/state"
)

// MoveOptions says where a published branch is to stand.
type MoveOptions struct {
	// On is the branch on which Branch is to be stacked, or empty for the target.
	Branch, On string
	// Force is as in [LandOptions].
	Force bool
	// Unattended lets a task's resolution or fix onto the branch only if it is a plain DONE.
	Unattended bool
}

// MoveBranch builds a published branch again on a new base, as when the branch beneath it has been
// merged, and then those that are stacked on it. Their tasks follow. A branch is rewritten only if it would otherwise show
// work that is not its own. With an error, the result has the branches that were dealt with before it.
func (r *Runner) MoveBranch(ctx context.Context, options MoveOptions) (changes []BranchChange, err error) {
	release, err := r.lockLanding(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	records, err := r.Store.MadeBranches()
	if err != nil {
		return nil, err
	}
	moves := []MoveOptions{options}
	for i := 0; i < len(moves); i++ {
		change, err := r.moveOne(ctx, moves[i])
		if err != nil {
			return changes, err
		}
		changes = append(changes, *change)
		for _, made := range records {
			if made.On != change.Branch || slices.ContainsFunc(moves, func(move MoveOptions) bool { return move.Branch == made.Name }) {
				continue
			}
			if child, err := land.FindMade(ctx, r.Reviewer, made.Name); err != nil {
				return changes, err
			} else if child != nil {
				moves = append(moves, MoveOptions{Branch: made.Name, On: made.On, Force: options.Force, Unattended: options.Unattended})
			}
		}
	}
	return changes, nil
}

func (r *Runner) moveOne(ctx context.Context, options MoveOptions) (*BranchChange, error) {
	branch, rebuild, err := r.openToMove(ctx, options)
	if err != nil {
		return nil, err
	}
	if needed, err := rebuild.Needed(ctx); err != nil {
		return nil, err
	} else if !needed {
		return branch.restack(ctx, options.On, rebuild.Onto)
	}
	if err := branch.checkFetched(ctx, options.On, rebuild); err != nil {
		return nil, err
	}

	// The tasks must have all that the branch has, since a resolution comes from them.
	if _, err := r.takeIn(ctx, TakeInOptions{Branch: options.Branch, Commit: branch.tip, Known: branch.tip}); err != nil {
		return nil, err
	}
	branch, rebuild, err = r.openToMove(ctx, options)
	if err != nil {
		return nil, err
	}
	defer branch.unlockTasks()
	if err := branch.lockTasks(ctx); err != nil {
		return nil, err
	}
	if len(branch.Looks) == 0 {
		return nil, branch.NoWorktree(branch.Tasks[0].ID)
	}
	rebuild.Follower = branch.Follower
	move := &branchMove{branch: branch, rebuild: rebuild, options: options}
	return move.carryOut(ctx)
}

func (r *Runner) openToMove(ctx context.Context, options MoveOptions) (*publishedBranch, land.Rebuild, error) {
	branch, err := r.openPublished(ctx, options.Branch)
	if err != nil {
		return nil, land.Rebuild{}, err
	}
	rebuild := land.Rebuild{Follower: branch.Follower, Tip: branch.tip}
	if branch.tip == "" {
		return nil, rebuild, branchGone(options.Branch, branch.Tasks[0].ID)
	}
	rebuild.Onto, err = branch.tipOfBase(ctx, options.On)
	if err != nil {
		return nil, rebuild, err
	}
	rebuild.Fork, err = branch.ForkOf(ctx, branch.tip)
	return branch, rebuild, err
}

func branchGone(name string, id state.TaskID) error {
	return state.Refuse("there is no branch %s", name).WithHint("publish the task again with 'git deckent pr %s'", id)
}

// tipOfBase returns where the named branch stands, or for "" the target. The target's
// upstream goes first: a pull request must not bring along what only the local target has.
func (b *publishedBranch) tipOfBase(ctx context.Context, on string) (string, error) {
	if on != "" {
		ref, err := b.Repo.FirstRef(ctx, "refs/heads/"+on)
		if err == nil && ref.ID == "" {
			err = branchGone(on, b.Tasks[0].ID)
		}
		return ref.ID, err
	}
	target, err := b.Repo.FindBranch(ctx, b.Tasks[0].Target)
	if err != nil || target.Upstream == "" {
		return target.ID, err
	}
	upstream, err := b.Repo.FirstRef(ctx, target.Upstream)
	return cmp.Or(upstream.ID, target.ID), err
}

// restack records a new base for a branch whose commits can stay as they are.
func (b *publishedBranch) restack(ctx context.Context, on, onto string) (*BranchChange, error) {
	if on == b.made.On {
		return b.unchanged(), nil
	}
	made := b.made
	made.On = on
	shared, err := b.Repo.MergeBases(ctx, b.tip, onto)
	if err != nil {
		return nil, err
	}
	if len(shared) > 0 {
		made.Base = shared[0]
	}
	return b.carryOut(ctx, &land.Change{Tip: b.tip}, nil, made)
}

// checkFetched refuses a base that has gained nothing since the branch left it. That cannot have the work beneath the branch.
func (b *publishedBranch) checkFetched(ctx context.Context, on string, rebuild land.Rebuild) error {
	gained, err := b.Repo.CountCommits(ctx, []string{rebuild.Onto}, rebuild.Fork.Heads)
	if err != nil || gained > 0 || on == b.made.On {
		return err
	}
	return state.Refuse("%s has not moved: %s lacks the work of %s, on which it is stacked", b.Branch, cmp.Or(on, b.Tasks[0].Target), b.made.On).
		WithHint("once that is merged, run 'git fetch' and then the same command again")
}
