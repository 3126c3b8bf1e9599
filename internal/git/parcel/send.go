package parcel

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/prepared"
	"github.com/git-deckent/git-deckent/internal/git/private"
	"github.com/git-deckent/git-deckent/internal/git/standin"
)

// outgoing describes a parcel that makes a repository. A pack follows it, then each of Extras, then each of Submodules.
type outgoing struct {
	ID         string
	Base, Head string
	Cut        cut
	Files      string // a tree
	Index      index
	Refs       standin.Files
	Settings   settings
	// Private lists the files that are never work, whether or not they travel.
	Private    []rawPath
	Extras     []extra
	Submodules []rawPath
}

// Send writes the checkout as it is, for [Unpack]: its branch, its commits since the base, and what
// is staged, unstaged and untracked. From then on [Receive] accepts only what comes from this parcel.
func Send(ctx context.Context, w io.Writer, checkout *gitops.Checkout, o SendOptions) error {
	o.KeepUnder = cmp.Or(o.KeepUnder, "refs/deckent/kept/")
	o.FilesFrom = cmp.Or(o.FilesFrom, checkout.Dir)
	if err := finishEarlier(ctx, checkout); err != nil {
		return err
	}
	out, commits, err := describeCheckout(ctx, checkout, o)
	if err != nil {
		return err
	}
	submodules, err := checkedOutSubmodules(ctx, checkout, out.Files)
	if err != nil {
		return err
	}
	r := &record{ID: out.ID, Branch: o.Branch, KeepUnder: o.KeepUnder, Files: out.Files, Index: out.Index, Refs: out.Refs, Head: out.Head}
	for _, one := range submodules {
		out.Submodules = append(out.Submodules, one.path)
		r.Submodules = append(r.Submodules, submoduleRecord{Path: one.path, GitDir: rawPath(one.checkout.GitDir)})
	}
	r.Sent, err = out.write(ctx, w, checkout.Repo, commits, o)
	if err != nil {
		return err
	}
	r.Cut = out.Cut
	if err := errors.Join(r.hold(ctx, checkout), r.write(checkout)); err != nil {
		return err
	}
	for _, one := range submodules {
		// A worktree has submodules of its own, so any branch there is the task's.
		branch, err := one.checkout.Branch(ctx)
		if err == nil {
			err = Send(ctx, w, one.checkout, SendOptions{History: o.History, Branch: branch, KeepUnder: o.KeepUnder})
		}
		if err != nil {
			return inSubmodule(one.path, err)
		}
	}
	return nil
}

// describeCheckout also returns the commits that the description names.
func describeCheckout(ctx context.Context, checkout *gitops.Checkout, o SendOptions) (*outgoing, []string, error) {
	snap, err := checkout.Snapshot(ctx)
	if err != nil {
		return nil, nil, err
	}
	out := &outgoing{ID: rand.Text(), Base: cmp.Or(o.Base, snap.Head), Head: snap.Head}
	if _, err := prepared.Hide(ctx, checkout, snap, out.Base); err != nil {
		return nil, nil, err
	}
	out.Files = snap.Tree
	out.Index, err = readIndex(ctx, checkout)
	if err != nil {
		return nil, nil, err
	}
	paths, err := private.Read(checkout.GitDir)
	if err != nil {
		return nil, nil, err
	}
	out.Private = convert[rawPath](paths)

	scratch, err := os.MkdirTemp("", "git-deckent-parcel-")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(scratch)
	out.Refs, err = standin.Describe(ctx, checkout, standin.Options{Branch: o.Branch, KeepUnder: o.KeepUnder}, scratch)
	if err != nil {
		return nil, nil, err
	}
	refs, err := standin.NewCopy(filepath.Join(scratch, "copy"), out.Refs, out.Head)
	return out, refs.Commits(), err
}

// SendCommit writes one commit, and the base if there is one, for [Unpack]. Nothing can come back from it.
func SendCommit(ctx context.Context, w io.Writer, repo *gitops.Repo, commit string, o SendOptions) error {
	o.FilesFrom = cmp.Or(o.FilesFrom, repo.MainDir)
	return sendCommit(ctx, w, repo, commit, o, nil)
}

// sendCommit takes submodules from the folders, or if that is nil, from any checkout of the repository.
func sendCommit(ctx context.Context, w io.Writer, repo *gitops.Repo, commit string, o SendOptions, folders []string) error {
	tree, err := repo.Tree(ctx, commit)
	if err != nil {
		return err
	}
	out := &outgoing{Base: commit, Head: commit, Files: tree, Index: index{Tree: tree}}
	if o.Base != "" {
		// History begins at the older of the two. Cut at the newer, it would all travel with the older.
		older, err := repo.IsAncestor(ctx, commit, o.Base)
		if err != nil {
			return err
		} else if !older {
			out.Base = o.Base
		}
	}
	out.Refs = standin.Files{"HEAD": []byte(commit + "\n")}
	submodules, err := submodulesOf(ctx, repo, tree, folders)
	if err != nil {
		return err
	}
	for _, one := range submodules {
		out.Submodules = append(out.Submodules, one.path)
	}
	if _, err := out.write(ctx, w, repo, distinct([]string{commit, o.Base}), o); err != nil {
		return err
	}
	for _, one := range submodules {
		if err := sendCommit(ctx, w, one.checkout.Repo, one.commit, SendOptions{History: o.History}, []string{one.checkout.Dir}); err != nil {
			return inSubmodule(one.path, err)
		}
	}
	return nil
}

// write completes the description, and writes all but the submodules. It returns the commits and trees that it sent.
func (out *outgoing) write(ctx context.Context, w io.Writer, repo *gitops.Repo, commits []string, o SendOptions) (sent []string, err error) {
	out.Cut, err = cutAt(ctx, repo, commits, out.Base, o.History)
	if err != nil {
		return nil, err
	}
	out.Settings, err = readSettings(ctx, repo)
	if err != nil {
		return nil, err
	}
	large, err := largeFilesIn(ctx, repo, out.Files)
	if err != nil {
		return nil, err
	}
	out.Extras = append(extrasAmong(o.FilesFrom, o.Files), large...)

	scratch, err := os.MkdirTemp("", "git-deckent-parcel-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	shallowFile, err := out.Cut.writeIn(scratch)
	if err != nil {
		return nil, err
	}
	if err := writeDescription(w, out); err != nil {
		return nil, err
	}
	sent = distinct(commits, []string{out.Base, out.Files, out.Index.Tree})
	if err := writePack(ctx, w, repo, shallowFile, sent, nil); err != nil {
		return nil, err
	}
	return sent, writeExtras(w, out.Extras)
}
