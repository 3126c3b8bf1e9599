package land

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/submodule"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// submodules returns what moves a task's submodules at an update. The commits
// come from the user's submodules, or from those of the task's dependencies.
func (u Updater) submodules(task *state.Task, checkout *gitops.Checkout, inherited []state.Work) submodule.Switch {
	dirs := []string{task.Home}
	for _, work := range inherited {
		if dependency, err := u.Store.Task(work.Task); err == nil {
			dirs = append(dirs, dependency.Path)
		}
	}
	return submodule.Switch{
		Checkout: submodule.Clone{Dir: checkout.Dir, GitDir: checkout.GitDir},
		Sources:  submodule.Own(u.Repo, dirs...),
	}
}

// readySubmodules refuses an update that the task's submodules could not follow.
func (u Updater) readySubmodules(ctx context.Context, look *review.Look, after state.Standing) error {
	task := look.Task
	submodules := u.submodules(task, look.Checkout, after.Inherited)
	err := submodules.Prepare(ctx, look.Tree, after.Tree)
	if err != nil || len(after.Conflicted) == 0 {
		return refuseStuck(task, err)
	}

	// Whoever resolves a conflict in a gitlink needs the target's commit to choose it.
	links, err := submodules.Checkout.Links(ctx, after.Anchor)
	for _, link := range links {
		if slices.Contains(after.Conflicted, link.Path) {
			_ = submodules.Obtain(ctx, link) // without it, the task's side can still be chosen
		}
	}
	return err
}

// CatchUpSubmodules brings forward the submodules that a rebase or a merge has
// left behind. The look shows them as if that had happened already.
func (u Updater) CatchUpSubmodules(ctx context.Context, look *review.Look) error {
	submodules := u.submodules(look.Task, look.Checkout, look.Task.Lineage.Inherited)
	return refuseStuck(look.Task, submodules.CatchUp(ctx, look.Tree))
}

// refuseStuck says what to do about a submodule that cannot move. Any other error passes through.
func refuseStuck(task *state.Task, err error) error {
	stuck := new(submodule.StuckError)
	if !errors.As(err, &stuck) {
		return err
	}
	refusal := state.Refuse("submodule %s of task %s cannot follow the update, so nothing has changed: %v", stuck.Path, task.ID, stuck.Err)
	if errors.Is(stuck, submodule.ErrNoCommit) {
		return refusal.WithHint("fetch it with 'git -C %s submodule update --init --recursive', then try again", quote(task.Home))
	}
	return refusal.WithHint("commit or move away what is in the way in %s, then try again", filepath.Join(task.Path, stuck.Path))
}

// outsideLeavingSubmodules drops the files of the submodules that the tree no
// longer has. Whether those can be removed is for [Updater.readySubmodules] to say.
func outsideLeavingSubmodules(ctx context.Context, look *review.Look, tree string, files []string) ([]string, error) {
	checkout := submodule.Clone{Dir: look.Checkout.Dir, GitDir: look.Checkout.GitDir}
	leaving, err := checkout.Leaving(ctx, look.Tree, tree)
	return slices.DeleteFunc(files, func(file string) bool { return submodule.Within(leaving, file) }), err
}
