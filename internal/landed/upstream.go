package landed

import (
	"context"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/merge"
)

// Upstream is a target's upstream, as it was last fetched.
type Upstream struct {
	Name string // such as origin/main
	ID   string
	// Ahead counts its commits that the target lacks. With none, the other fields may be empty.
	Ahead int
}

// UpstreamOf compares a branch's upstream with the commit tip.
func (f Finder) UpstreamOf(ctx context.Context, branch gitops.Ref, tip string) (Upstream, error) {
	if branch.Upstream == "" {
		return Upstream{}, nil
	}
	ref, err := f.Repo.FirstRef(ctx, branch.Upstream)
	if err != nil || ref.ID == "" || ref.ID == tip {
		return Upstream{}, err
	}
	ahead, err := f.Repo.CountCommits(ctx, []string{ref.ID}, []string{tip})
	name := strings.TrimPrefix(strings.TrimPrefix(ref.Name, "refs/remotes/"), "refs/heads/")
	return Upstream{Name: name, ID: ref.ID, Ahead: ahead}, err
}

// AfterPull returns the tree that the commit tip would have with the upstream
// merged in. Conflicts of their own stay in it as markers.
func (u Upstream) AfterPull(ctx context.Context, merger *merge.Merger, tip string) (string, error) {
	pulled, err := merger.Commits(ctx, tip, u.ID)
	return pulled.Tree, err
}

// BuiltOnUpstream reports whether base has commits of the upstream that tip lacks.
func (f Finder) BuiltOnUpstream(ctx context.Context, base, tip, upstream string) (bool, error) {
	shared, err := f.Repo.MergeBases(ctx, base, upstream)
	if err != nil || len(shared) == 0 {
		return false, err
	}
	contained, err := f.Repo.IsAncestor(ctx, shared[0], tip)
	return err == nil && !contained, err
}
