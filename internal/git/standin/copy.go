package standin

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
)

// Copy is a stand-in that is made of what a repository elsewhere has sent.
type Copy struct{ dir *Dir }

// NewCopy lays the files out in a folder, which the caller deletes. like is any object id of the repository.
func NewCopy(folder string, files Files, like string) (Copy, error) {
	d := &Dir{folder: folder, given: given{Head: head{Commit: like}}}
	return Copy{d}, errors.Join(os.MkdirAll(filepath.Join(d.Path(), "objects", "pack"), 0o700), files.Write(d.Path()))
}

// Path returns the git directory, into which objects and the files of Git LFS may be put.
func (c Copy) Path() string { return c.dir.Path() }

// Head returns the commit that is checked out, or "" if there is none.
func (c Copy) Head() string { return c.dir.head(c.dir.branches()).Commit }

// Commits lists every commit that [Copy.TakeBack] could make the checkout refer to.
// They are as the files have them, so one may be a name and no id.
func (c Copy) Commits() []string {
	d := c.dir
	commits := slices.AppendSeq([]string{c.Head()}, maps.Values(d.branches()))
	for _, step := range slices.Concat(d.moves("HEAD"), d.moves("refs/stash")) {
		commits = append(commits, step.commit)
	}
	for _, stash := range d.autostashes() {
		commits = append(commits, stash.Commit)
	}
	for _, name := range slices.Concat(travellingRefs, []string{"MERGE_HEAD", "rebase-merge/onto", "rebase-merge/orig-head", "rebase-apply/onto", "rebase-apply/orig-head", "sequencer/head"}) {
		commits = append(commits, strings.Fields(d.read(name))...)
	}
	commits = slices.DeleteFunc(commits, func(id string) bool { return id == "" })
	slices.Sort(commits)
	return slices.Compact(commits)
}

// TakeObjects moves the objects, and the files of Git LFS, into the checkout's repository.
func (c Copy) TakeObjects(ctx context.Context, checkout *gitops.Checkout) error {
	c.dir.checkout = checkout
	if err := errors.Join(c.dir.takeObjects(ctx), c.dir.takeLargeFiles()); err != nil {
		return err
	}
	return c.DropObjects()
}

// DropObjects deletes the objects.
func (c Copy) DropObjects() error {
	objects := filepath.Join(c.Path(), "objects")
	return errors.Join(os.RemoveAll(objects), os.MkdirAll(filepath.Join(objects, "pack"), 0o700))
}

// TakeBack is [Dir.TakeBack], but leaves the index alone. expected is the commit at which the
// checkout was left. If someone has moved it since, it stays there, and the copy's commits are saved.
func (c Copy) TakeBack(ctx context.Context, checkout *gitops.Checkout, options Options, expected string) ([]Kept, error) {
	d := c.dir
	if _, err := d.standFor(ctx, checkout, options); err != nil {
		return nil, err
	}
	if d.given.Head.Commit != c.Head() {
		d.given.Head.Commit = expected
	}
	if err := os.MkdirAll(Folder(checkout), 0o700); err != nil {
		return nil, err
	}
	return d.takeBack(ctx)
}
