package parcel

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/prepared"
	"github.com/git-deckent/git-deckent/internal/git/standin"
)

// far is a repository that was made from a parcel.
type far struct {
	dir string
	// folder lies outside dir, so it outlasts whatever the worker does to the repository.
	folder string
	given  outgoing
}

const givenFile = "given.json"

func farAt(dir string) *far { return &far{dir: dir, folder: filepath.Clean(dir) + ".parcel"} }

func (f *far) submodule(i int) *far {
	return &far{dir: filepath.Join(f.dir, string(f.given.Submodules[i])), folder: filepath.Join(f.folder, strconv.Itoa(i))}
}

// Unpack makes a repository in dir, which must be empty or missing, from what [Send] or [SendCommit] wrote.
// It and [Pack] keep their own state beside it, in dir + ".parcel".
func Unpack(ctx context.Context, r io.Reader, dir string) error {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("unpack the work: %s is not empty", dir)
	}
	if err := farAt(dir).unpack(ctx, &reader{from: r, limit: math.MaxInt64}); err != nil {
		return fmt.Errorf("unpack the work: %w", err)
	}
	return nil
}

func (f *far) unpack(ctx context.Context, r *reader) error {
	if err := r.readDescription(&f.given); err != nil {
		return err
	}
	checkout, err := f.makeRepository(ctx, r)
	if err != nil {
		return err
	}
	// Included files come first, so that a tracked file of the same name replaces one.
	for _, one := range f.given.Extras {
		dir := f.dir
		if one.Large {
			dir = checkout.GitDir
		}
		if err := one.readInto(r, dir); err != nil {
			return err
		}
	}
	if err := f.checkOut(ctx, checkout); err != nil {
		return err
	}
	for i, path := range f.given.Submodules {
		if err := f.submodule(i).unpack(ctx, r); err != nil {
			return inSubmodule(path, err)
		}
	}
	return writeJSON(f.folder, givenFile, f.given)
}

func (f *far) makeRepository(ctx context.Context, r *reader) (*gitops.Checkout, error) {
	settings := f.given.Settings
	// There is no server to ask for a large file that was not sent.
	settings.Config = append(slices.Clone(settings.Config), standin.Setting{Key: "lfs.skipdownloaderrors", Value: "true"})
	if slices.ContainsFunc(f.given.Extras, func(one extra) bool { return one.Large }) {
		settings.Config = append(settings.Config, largeFileSettings(ctx)...)
	}
	if err := settings.initialise(ctx, f.dir, f.given.Head); err != nil {
		return nil, err
	}
	repo, err := gitops.Open(ctx, f.dir)
	if err != nil {
		return nil, err
	}
	if _, err := f.given.Cut.writeIn(repo.CommonDir); err != nil {
		return nil, err
	}
	if err := readPack(ctx, r, repo); err != nil {
		return nil, err
	}
	return repo.Current, errors.Join(f.given.Refs.Write(repo.CommonDir), linkPacks(repo.CommonDir, f.folder))
}

// readPack has git index the next part while it arrives.
func readPack(ctx context.Context, r *reader, repo *gitops.Repo) error {
	pack, feed := io.Pipe()
	fed := make(chan error)
	go func() {
		err := r.readPart(feed)
		_ = feed.Close()
		fed <- err
	}()
	// A kept pack outlasts the worker's "git gc", although no ref names the base.
	err := onObjects(repo, "index-pack", "--stdin", "--keep").Stdin(pack).Run(ctx)
	_, _ = io.Copy(io.Discard, pack)
	return errors.Join(<-fed, err)
}

func (f *far) checkOut(ctx context.Context, checkout *gitops.Checkout) error {
	given := f.given
	if err := git(checkout, "read-tree", "--reset", "-u", "--no-recurse-submodules", given.Files).Config("checkout.workers=4").Run(ctx); err != nil {
		return err
	}
	if given.Index.Tree != given.Files {
		if err := given.Index.write(ctx, checkout, given.Files); err != nil {
			return err
		}
	}
	if given.ID == "" {
		return nil // nothing will go back
	}
	if err := checkout.KeepPrivate(convert[string](given.Private)); err != nil {
		return err
	}
	prepared.TrustCheckout(ctx, checkout)
	return showIgnored(ctx, checkout, given.Files)
}
