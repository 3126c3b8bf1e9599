package parcel

import (
	"context"
	"errors"
	"fmt"

	"github.com/git-deckent/git-deckent/gitops"
)

// save keeps a tree under a ref, which it returns.
func (a *arrival) save(ctx context.Context, tree, message string, parents ...string) (string, error) {
	commit, err := a.checkout.Repo.CommitTree(ctx, tree, message, parents...)
	if err != nil {
		return "", err
	}
	ref := a.record.KeepUnder + tree[:12]
	return ref, a.checkout.Repo.UpdateRefs(ctx, "deckent: keep", gitops.RefUpdate{Name: ref, New: commit})
}

// report tells what is not in the checkout.
func (a *arrival) report(ctx context.Context) error {
	for _, one := range a.back.Unsaved {
		reason := plain(one.Reason)
		if a.last && one.Tree != "" {
			ref, err := a.save(ctx, one.Tree, "The files of a nested repository")
			if err != nil {
				return err
			}
			reason += fmt.Sprintf("; %s keeps its files", ref)
		}
		a.leaveUnsaved(plain(string(one.Path)), reason)
	}
	if !a.last {
		return nil
	}
	if err := a.reportHidden(ctx); err != nil {
		return err
	}
	if err := a.reportOthers(ctx); err != nil {
		return err
	}
	if a.back.Broken && !a.record.Warned {
		a.warn("the worker has deleted or broken its .git, so its files came back without its latest commits")
		a.record.Warned = true
	}
	a.result.Kept = append(a.result.Kept, a.record.Kept...)
	a.record.Kept = nil
	return errors.Join(a.record.write(a.checkout), a.record.release(ctx, a.checkout))
}

func (a *arrival) leaveUnsaved(path, reason string) {
	a.result.Unsaved = append(a.result.Unsaved, gitops.Unsaved{Path: a.prefix + path, Reason: reason})
}
