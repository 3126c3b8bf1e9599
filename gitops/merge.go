package gitops

import (
	"context"

	"github.com/git-deckent/git-deckent/internal/git/merge"
	"github.com/git-deckent/git-deckent/internal/git/objects"
)

// Merge is the result of a merge that touched no checkout.
type Merge struct {
	Tree      string   // holds conflict markers where there are Conflicts
	Conflicts []string // paths
}

// Clean reports whether the merge had no conflict.
func (m Merge) Clean() bool { return len(m.Conflicts) == 0 }

// Merge3 merges the step from base to theirs into ours. Each is a tree or a
// commit, and their history plays no part. No attribute or driver applies.
func (r *Repo) Merge3(ctx context.Context, base, ours, theirs string) (Merge, error) {
	merger, err := r.merger(ctx)
	if err != nil {
		return Merge{}, err
	}
	result, err := merger.Trees(ctx, base, ours, theirs)
	return Merge{Tree: result.Tree, Conflicts: result.Paths()}, err
}

// MergeCommits merges two commits from the base that their history gives.
func (r *Repo) MergeCommits(ctx context.Context, ours, theirs string) (Merge, error) {
	merger, err := r.merger(ctx)
	if err != nil {
		return Merge{}, err
	}
	result, err := merger.Commits(ctx, ours, theirs)
	return Merge{Tree: result.Tree, Conflicts: result.Paths()}, err
}

func (r *Repo) objectStore() objects.Store { return objects.Store{CommonDir: r.CommonDir} }

func (r *Repo) merger(ctx context.Context) (*merge.Merger, error) {
	config, err := r.Config(ctx)
	return &merge.Merger{Objects: r.objectStore(), Config: config}, err
}

// OwnPath returns the name that the user knows a merged file by. A file that is
// in a folder's way is in the merge's tree as FILE~COMMIT.
func OwnPath(path string) string { return merge.OwnPath(path) }
