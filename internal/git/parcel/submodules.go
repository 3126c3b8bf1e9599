package parcel

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
)

// submodule is a submodule of a tree, with a checkout that has its commit.
type submodule struct {
	path     rawPath
	commit   string
	checkout *gitops.Checkout
}

func checkedOutSubmodules(ctx context.Context, checkout *gitops.Checkout, tree string) ([]submodule, error) {
	if _, err := os.Lstat(filepath.Join(checkout.Dir, ".gitmodules")); err != nil {
		return nil, nil
	}
	return submodulesOf(ctx, checkout.Repo, tree, []string{checkout.Dir})
}

// submodulesOf looks for each submodule below the folders, or if that is nil, in
// every checkout of the repository. One that is not found stays an empty folder.
func submodulesOf(ctx context.Context, repo *gitops.Repo, tree string, folders []string) ([]submodule, error) {
	listed, err := existing(ctx, repo, []string{tree + ":.gitmodules"})
	if err != nil || len(listed) == 0 {
		return nil, err
	}
	entries, err := storeOf(repo).Files(ctx, tree)
	if err != nil {
		return nil, err
	}
	if folders == nil {
		worktrees, err := repo.Worktrees(ctx)
		if err != nil {
			return nil, err
		}
		for _, worktree := range worktrees {
			folders = append(folders, worktree.Dir)
		}
	}
	var found []submodule
	for _, path := range slices.Sorted(maps.Keys(entries)) {
		if !entries[path].Submodule() {
			continue
		}
		if checkout := checkoutWith(ctx, entries[path].ID, folders, path); checkout != nil {
			found = append(found, submodule{path: rawPath(path), commit: entries[path].ID, checkout: checkout})
		}
	}
	return found, nil
}

func checkoutWith(ctx context.Context, commit string, folders []string, path string) *gitops.Checkout {
	for _, folder := range folders {
		checkout := openAt(ctx, filepath.Join(folder, path))
		if checkout == nil {
			continue
		}
		if found, _ := checkout.Resolve(ctx, commit); found != "" {
			return checkout
		}
	}
	return nil
}

func inSubmodule(path rawPath, err error) error { return fmt.Errorf("submodule %s: %w", path, err) }
