package parcel

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/git-deckent/git-deckent/gitops"
)

// Revive makes a checkout that was sent and then deleted again, as its last parcel left it, so that the next
// has somewhere to go. It reports whether it did. It does nothing if git has forgotten the checkout.
func Revive(ctx context.Context, repo *gitops.Repo, dir string) (bool, error) {
	if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	checkout, err := repo.Registered(dir)
	if err != nil || checkout == nil {
		return false, err
	}
	r, err := readRecord(checkout.GitDir)
	if err != nil {
		return false, err
	}

	// The folder appears whole, since a file that it lacked would count as deleted by the user.
	scratch := dir + ".reviving"
	made := &gitops.Checkout{Repo: repo, Dir: filepath.Join(scratch, "files"), GitDir: checkout.GitDir}
	if err := errors.Join(os.RemoveAll(scratch), os.MkdirAll(made.Dir, 0o777)); err != nil {
		return false, err
	}
	defer os.RemoveAll(scratch)
	index := "GIT_INDEX_FILE=" + filepath.Join(scratch, "index")
	if err := git(made, "read-tree", "--reset", "-u", "--no-recurse-submodules", r.Files).Setenv(index).Run(ctx); err != nil {
		return false, err
	}
	if err := os.WriteFile(filepath.Join(made.Dir, ".git"), []byte("gitdir: "+filepath.ToSlash(checkout.GitDir)+"\n"), 0o666); err != nil {
		return false, err
	}
	// A switch of files that the deletion cut short has nothing left to finish.
	r.Switch = nil
	if err := r.write(checkout); err != nil {
		return false, err
	}
	err = os.Rename(made.Dir, dir)
	return err == nil, err
}
