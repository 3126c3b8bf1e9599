package landed

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/state"
)

// A squash leaves only a branch's last state. If others have since changed a task's lines
// on that branch, the target never has those lines, and yet the task has been merged.

// RemovedBranchRef names the ref that keeps the tip of a task's published branch once a clean has removed it.
func RemovedBranchRef(id state.TaskID, branch string) string { return id.Ref("published/" + branch) }

// BranchTips returns where the work's published branch stands: here, on the remotes, and when it was removed.
func (f Finder) BranchTips(ctx context.Context, work Work) ([]string, error) {
	if work.Published == nil {
		return nil, nil
	}
	branch := work.Published.Branch
	refs, err := f.Repo.Refs(ctx, "refs/heads/"+branch, "refs/remotes/*/"+branch, RemovedBranchRef(work.Task, branch))
	var tips []string
	for _, ref := range refs {
		if !slices.Contains(tips, ref.ID) {
			tips = append(tips, ref.ID)
		}
	}
	return tips, err
}

// cameWithBranch reports whether the tips have all of a published branch that went on from the landing.
func (f Finder) cameWithBranch(ctx context.Context, landing state.LandedWork, work Work, tips []string) (bool, error) {
	branchTips, err := f.BranchTips(ctx, work)
	if err != nil {
		return false, err
	}
	for _, branchTip := range branchTips {
		holds, err := f.Repo.IsAncestor(ctx, landing.Commit, branchTip)
		if err != nil {
			return false, err
		}
		if !holds {
			continue
		}
		if merged, err := f.branchIn(ctx, work.Task, branchTip, tips); err != nil || merged {
			return merged, err
		}
	}
	return false, nil
}

// BranchMerged reports whether one of the tips has all that a branch holds, by merge, rebase or squash.
func (f Finder) BranchMerged(ctx context.Context, branchTip string, tips []string) (bool, error) {
	return f.branchIn(ctx, "", branchTip, tips)
}

func (f Finder) branchIn(ctx context.Context, id state.TaskID, branchTip string, tips []string) (bool, error) {
	for _, tip := range tips {
		forks, err := f.Repo.MergeBases(ctx, branchTip, tip)
		if err != nil || slices.Contains(forks, branchTip) {
			return err == nil, err
		}
		if len(forks) == 0 || forks[0] == tip {
			continue
		}
		if merged, err := f.in(ctx, id, forks[0], branchTip, tip); err != nil || merged {
			return merged, err
		}
	}
	return false, nil
}
