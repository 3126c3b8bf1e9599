package parcel

import (
	"context"

	"github.com/git-deckent/git-deckent/gitops"
)

// The next parcel is merged from the trees in the record, which no commit may have. A ref keeps "git gc" from them.

func (r *record) holdingRef() string { return r.KeepUnder + "parcel" }

func (r *record) hold(ctx context.Context, checkout *gitops.Checkout) error {
	var parents []string
	for _, tree := range distinct([]string{r.Files, r.Index.Tree}) {
		commit, err := checkout.Repo.CommitTree(ctx, tree, "As it last was in the container", parents...)
		if err != nil {
			return err
		}
		parents = []string{commit}
	}
	return checkout.Repo.UpdateRefs(ctx, "deckent: parcel", gitops.RefUpdate{Name: r.holdingRef(), New: parents[0]})
}

func (r *record) release(ctx context.Context, checkout *gitops.Checkout) error {
	return checkout.Repo.UpdateRefs(ctx, "deckent: last parcel", gitops.RefUpdate{Name: r.holdingRef()})
}

// forgetPruned drops the other objects that have gone, so that the next parcel holds them if it needs them.
func (r *record) forgetPruned(ctx context.Context, checkout *gitops.Checkout) error {
	known := r.known()
	present, err := existing(ctx, checkout.Repo, known)
	gone := without(known, present)
	if err != nil || len(gone) == 0 {
		return err
	}
	r.Sent = without(r.Sent, gone)
	r.Commits = without(r.Commits, gone)
	return r.write(checkout)
}
