package worktree

import (
	"context"
	"os"
	"path/filepath"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/submodule"
	"github.com/git-deckent/git-deckent/state"
)

// gatherCommits readies the user's submodules, from which a new checkout clones
// its own. A branch may name a commit that only another worktree has, or a cleaned task.
func (m *Manager) gatherCommits(ctx context.Context, home, commit string) error {
	if !exists(filepath.Join(home, ".gitmodules")) {
		return nil
	}
	var others []submodule.Clone
	for _, folder := range []string{filepath.Join(m.repo.CommonDir, "worktrees"), filepath.Join(m.repo.CommonDir, "deckent", "retired")} {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			gitDir := filepath.Join(folder, entry.Name())
			if exists(filepath.Join(gitDir, "modules")) {
				others = append(others, submodule.Clone{GitDir: gitDir})
			}
		}
	}
	if len(others) == 0 {
		return nil
	}
	links, err := submodule.Clone{GitDir: m.repo.CommonDir}.Links(ctx, commit)
	if err != nil {
		return err
	}
	return submodule.Share(ctx, links, others, submodule.Own(m.repo, home)[0])
}

// explainMissingCommit puts what to type in place of git's error, if a
// submodule could not be filled because its commit is nowhere to be had.
func (m *Manager) explainMissingCommit(ctx context.Context, checkout *gitops.Checkout, home, commit string, cause error) error {
	top := submodule.Clone{Dir: checkout.Dir, GitDir: checkout.GitDir}
	own := submodule.Own(m.repo, home)[0]
	links, _ := top.Links(ctx, commit)
	for _, link := range links {
		clones := submodule.Subs([]submodule.Clone{own, top}, link)
		if clones[0].Dir == "" || !clones[1].Exists() {
			continue // it has not been tried, or is simply left empty
		}
		if _, found, err := submodule.FirstWith(ctx, clones, link.Commit); err == nil && !found {
			return state.Refuse("commit %s of the submodule %s is in no copy of it here, and could not be fetched; get it with 'git fetch REPOSITORY %[1]s' in %[3]s",
				link.Commit, link.Path, clones[0].Dir).Because(cause)
		}
	}
	return cause
}
