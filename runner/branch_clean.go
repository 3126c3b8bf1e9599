package runner

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/landed"
	"github.com/git-deckent/git-deckent/runner/internal/land"
	"github.com/git-deckent/git-deckent/state"
)

// CleanedBranch is a branch that a landing had made, and that a clean removed or kept.
type CleanedBranch struct {
	Name   string `json:"name"`
	Commit string `json:"commit"`
	// Reason says why it was kept.
	Reason string `json:"reason,omitempty"`
}

// cleanBranches removes the merged branches of cleaned tasks: of the named ones, or with none named, of all.
func (r *Runner) cleanBranches(ctx context.Context, named []state.TaskID, result *Cleanup) error {
	records, err := r.Store.MadeBranches()
	if err != nil {
		return err
	}
	for _, made := range records {
		isNew := slices.ContainsFunc(made.Tasks, result.hasCleaned)
		if !isNew && (len(named) > 0 || !slices.ContainsFunc(made.Tasks, r.isCleaned)) {
			continue
		}
		branch, err := land.FindMade(ctx, r.Reviewer, made.Name)
		if err != nil {
			return err
		} else if branch == nil {
			continue
		}
		cleaned := CleanedBranch{Name: branch.Name, Commit: branch.Tip}
		err = r.cleanBranch(ctx, branch.Name, result)
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err == nil:
			result.Branches = append(result.Branches, cleaned)
		case isNew: // once is enough to be told
			cleaned.Reason = err.Error()
			result.KeptBranches = append(result.KeptBranches, cleaned)
		}
	}
	return nil
}

func (c *Cleanup) hasCleaned(id state.TaskID) bool {
	return slices.ContainsFunc(c.Cleaned, func(task CleanedTask) bool { return task.ID == id })
}

func (r *Runner) isCleaned(id state.TaskID) bool {
	task, err := r.Store.Task(id)
	return err == nil && task.State == state.Cleaned
}

// cleanBranch removes a branch that holds nothing but merged work. Its tip stays under a ref of each of its tasks.
func (r *Runner) cleanBranch(ctx context.Context, name string, result *Cleanup) error {
	branch, err := r.openPublished(ctx, name)
	if err != nil {
		return err
	}
	if err := branch.checkAllMerged(ctx, result); err != nil {
		return err
	}
	if err := (land.Mover{Repo: r.Repo, Store: r.Store}).Guard(ctx, branch.Branch, branch.tip, ""); err != nil || result.DryRun {
		return err
	}

	release, err := r.lockLanding(ctx)
	if err != nil {
		return err
	}
	defer release()
	var keeps []gitops.RefUpdate
	for _, task := range branch.Tasks {
		keeps = append(keeps, gitops.RefUpdate{Name: landed.RemovedBranchRef(task.ID, branch.Branch), New: branch.tip})
	}
	if err := r.Repo.UpdateRefs(ctx, "deckent: clean", keeps...); err != nil {
		return err
	}
	if err := r.Repo.UpdateRefs(ctx, "deckent: clean", gitops.RefUpdate{Name: "refs/heads/" + branch.Branch, Old: branch.tip}); err != nil {
		return err
	}
	return r.Store.SetMadeBranch(branch.Branch, nil)
}

// checkAllMerged says what the branch holds that has not been merged, or returns nil.
func (b *publishedBranch) checkAllMerged(ctx context.Context, result *Cleanup) error {
	finder := landed.Finder{Repo: b.Repo}
	allLanded := true
	for _, task := range b.Tasks {
		look, err := b.Look(ctx, task)
		if err != nil {
			return err
		}
		hasLanded, err := b.LandedAt(ctx, look, b.Target)
		if err != nil {
			return err
		}
		if !hasLanded && b.CanFollow(task) && !result.hasCleaned(task.ID) {
			return state.Refuse("task %s is on it, and has work that %s lacks", task.ID, task.Target)
		}
		allLanded = allLanded && hasLanded
	}
	merged, err := finder.BranchMerged(ctx, b.tip, b.Target)
	if err == nil && !merged && allLanded {
		// The tasks may have landed in a later form, or by another way.
		merged, err = b.HoldsOnlyTasks(ctx, b.tip)
	}
	if err == nil && !merged {
		return state.Refuse("it has commits that have not been merged into %s", b.Tasks[0].Target)
	}
	return err
}

// restoreBranch brings back the published branch that a clean has removed with the task, unless its name is in use.
func (r *Runner) restoreBranch(ctx context.Context, task *state.Task) error {
	if task.Published == nil {
		return nil
	}
	name := task.Published.Branch
	removed, err := r.Repo.FirstRef(ctx, landed.RemovedBranchRef(task.ID, name))
	if err != nil || removed.ID == "" {
		return err
	}
	if existing, err := r.Repo.Refs(ctx, "refs/heads/"+name); err != nil || len(existing) > 0 {
		return err
	}
	release, err := r.lockLanding(ctx)
	if err != nil {
		return err
	}
	defer release()

	all, err := r.Store.AllTasks()
	if err != nil {
		return err
	}
	made := &state.MadeBranch{Name: name, First: removed.ID, Target: task.Target, On: task.Published.On}
	for _, other := range all {
		if other.Published != nil && other.Published.Branch == name {
			made.Tasks = append(made.Tasks, other.ID)
		}
	}
	if err := r.Store.SetMadeBranch(name, made); err != nil {
		return err
	}
	if err := r.Repo.UpdateRefs(ctx, "deckent: restore", gitops.RefUpdate{Name: "refs/heads/" + name, New: removed.ID, Create: true}); err != nil {
		return err
	}
	r.Notice(state.Say("the branch %s is back too", name))
	return nil
}
