package parcel

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/standin"
)

// A worker may delete its .git, start a new one, or leave HEAD on no commit. Its
// files are then read through a spare git directory, which is as the parcel made it.

// linkPacks gives the spare git directory its objects, at no cost in space.
func linkPacks(gitDir, folder string) error {
	from := filepath.Join(gitDir, "objects", "pack")
	to := filepath.Join(folder, "spare", ".git", "objects", "pack")
	entries, err := os.ReadDir(from)
	if err := errors.Join(err, os.MkdirAll(to, 0o777)); err != nil {
		return err
	}
	for _, entry := range entries {
		if os.Link(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())) != nil {
			// The disk has no hard links.
			return errors.Join(os.RemoveAll(to), os.CopyFS(to, os.DirFS(from)))
		}
	}
	return nil
}

// open returns the checkout, and whether its own git directory is of no use.
func (f *far) open(ctx context.Context) (checkout *gitops.Checkout, broken bool, err error) {
	checkout = openAt(ctx, f.dir)
	if checkout != nil {
		found, err := existing(ctx, checkout.Repo, []string{"HEAD^{tree}", f.given.Base})
		if ctx.Err() != nil || err == nil && len(found) == 2 {
			return checkout, false, err
		}
	}
	checkout, err = f.openSpare(ctx)
	return checkout, true, err
}

func (f *far) openSpare(ctx context.Context) (*gitops.Checkout, error) {
	dir := filepath.Join(f.folder, "spare")
	if err := os.RemoveAll(filepath.Join(dir, ".git", "config")); err != nil {
		return nil, err
	}
	if err := f.given.Settings.initialise(ctx, dir, f.given.Head); err != nil {
		return nil, err
	}
	repo, err := gitops.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	checkout := &gitops.Checkout{Repo: repo, Dir: f.dir, GitDir: repo.CommonDir}
	_, err = f.given.Cut.writeIn(repo.CommonDir)
	err = errors.Join(err,
		standin.Files{"HEAD": []byte(f.given.Head + "\n")}.Write(repo.CommonDir),
		checkout.KeepPrivate(convert[string](f.given.Private)))
	if err != nil {
		return nil, err
	}
	return checkout, checkout.LoadIndex(ctx, f.given.Files)
}
