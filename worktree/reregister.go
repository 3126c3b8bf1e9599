package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
)

// reregister gives git back the branch and the worktree's git directory.
func (m *Manager) reregister(ctx context.Context, task *state.Task) (*gitops.Checkout, error) {
	recovery := task.Recovery
	branch, err := m.repo.FirstRef(ctx, "refs/heads/"+task.Branch)
	if err == nil && branch.ID == "" && recovery.BranchTip != "" {
		err = m.repo.UpdateRefs(ctx, "deckent: restore",
			gitops.RefUpdate{Name: "refs/heads/" + task.Branch, New: recovery.BranchTip, Create: true})
	}
	if err != nil {
		return nil, err
	}
	if checkout, err := m.repo.Registered(task.Path); err != nil || checkout != nil {
		return checkout, err
	}

	retired := m.retiredGitDir(task.ID)
	if recovery.GitDirName == "" || !exists(retired) {
		// Git had already forgotten the worktree, so it gets a new git directory.
		name := ""
		if recovery.Branch == task.Branch {
			name = task.Branch
		}
		checkout, err := m.repo.AddWorktree(ctx, task.Path, name, task.Lineage.Saved.Head)
		if err != nil {
			return nil, err
		}
		return checkout, errors.Join(os.Remove(filepath.Join(task.Path, ".git")), os.Remove(task.Path))
	}

	gitDir := filepath.Join(m.repo.CommonDir, "worktrees", recovery.GitDirName)
	if exists(gitDir) {
		return nil, fmt.Errorf("another worktree uses %s", gitDir)
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(gitDir), 0o777), os.Rename(retired, gitDir)); err != nil {
		return nil, err
	}
	return &gitops.Checkout{Repo: m.repo, Dir: task.Path, GitDir: gitDir}, nil
}

// leaveStaleBranch detaches a worktree that was cleaned on a branch other than
// the task's, if that branch has since moved or been checked out elsewhere.
func (m *Manager) leaveStaleBranch(ctx context.Context, task *state.Task, checkout *gitops.Checkout) error {
	name := task.Recovery.Branch
	head := task.Lineage.Saved.Head
	if name == "" || name == task.Branch {
		return nil
	}
	branch, err := m.repo.FirstRef(ctx, "refs/heads/"+name)
	if err != nil {
		return err
	}
	worktrees, err := m.repo.Worktrees(ctx)
	inUse := slices.ContainsFunc(worktrees, func(other gitops.Worktree) bool { return other.Branch == name && other.Dir != task.Path })
	if err != nil || branch.ID == head && !inUse {
		return err
	}
	return checkout.WithoutFiles().Detach(ctx, head)
}
