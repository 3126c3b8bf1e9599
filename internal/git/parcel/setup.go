package parcel

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/git-deckent/git-deckent/internal/git/prepared"
)

// setupFile holds the tree from before set-up, for as long as that runs.
const setupFile = "setup.json"

// MarkSetup is called before and after set-up runs in dir, so that what set-up changes does not count as work.
func MarkSetup(ctx context.Context, dir string, before bool) error {
	return farAt(dir).markSetup(ctx, before)
}

func (f *far) markSetup(ctx context.Context, before bool) error {
	if err := readJSON(f.folder, givenFile, &f.given); err != nil {
		return err
	}
	for i, path := range f.given.Submodules {
		if err := f.submodule(i).markSetup(ctx, before); err != nil {
			return inSubmodule(path, err)
		}
	}
	checkout := openAt(ctx, f.dir)
	if checkout == nil {
		return fmt.Errorf("%s is no longer a repository; set-up must leave its .git alone", f.dir)
	}
	if before {
		tree, err := prepared.Begin(ctx, checkout)
		if err != nil {
			return err
		}
		return writeJSON(f.folder, setupFile, tree)
	}
	var tree string
	if err := readJSON(f.folder, setupFile, &tree); err != nil {
		return err
	}
	if err := prepared.End(ctx, checkout, f.given.Base, tree); err != nil {
		return err
	}
	return os.Remove(filepath.Join(f.folder, setupFile))
}

func (f *far) inSetup() bool {
	_, err := os.Stat(filepath.Join(f.folder, setupFile))
	return err == nil
}
