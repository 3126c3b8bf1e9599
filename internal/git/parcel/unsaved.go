package parcel

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// unsaved is work that the tree of the files does not hold.
type unsaved struct {
	Path   rawPath
	Reason string
	// Tree holds the files of a repository inside the checkout.
	Tree string
}

// unsavedIn leaves out the submodules that travel by themselves, and the hidden paths, which set-up has made.
func (f *far) unsavedIn(ctx context.Context, checkout *gitops.Checkout, snap *gitops.Snapshot, hidden []string) ([]unsaved, error) {
	links, err := f.strandedLinks(ctx, checkout, snap.Tree)
	if err != nil {
		return nil, err
	}
	var list []unsaved
	seen := slices.Concat(hidden, convert[string](f.given.Submodules))
	for _, one := range slices.Concat(snap.Unsaved, links) {
		if slices.Contains(seen, one.Path) {
			continue
		}
		seen = append(seen, one.Path)
		list = append(list, unsaved{Path: rawPath(one.Path), Reason: one.Reason, Tree: f.innerFiles(ctx, checkout, one.Path)})
	}
	return list, nil
}

// withoutNested returns the snapshot's tree, less the repositories inside the checkout that git does not track.
// On the other side each would be an empty folder.
func (f *far) withoutNested(ctx context.Context, checkout *gitops.Checkout, snap *gitops.Snapshot) (string, error) {
	nested := map[string]objects.Entry{}
	for _, one := range snap.Unsaved {
		if !slices.Contains(snap.Tracked, one.Path) && !slices.Contains(f.given.Submodules, rawPath(one.Path)) {
			nested[one.Path] = objects.Entry{}
		}
	}
	if len(nested) == 0 {
		return snap.Tree, nil
	}
	return storeOf(checkout.Repo).With(ctx, snap.Tree, nested)
}

// strandedLinks finds the repositories that the tree names by a new commit which exists only here.
func (f *far) strandedLinks(ctx context.Context, checkout *gitops.Checkout, tree string) ([]gitops.Unsaved, error) {
	if tree == f.given.Files {
		return nil, nil
	}
	changes, err := storeOf(checkout.Repo).Changes(ctx, f.given.Files, tree)
	var stranded []gitops.Unsaved
	for _, change := range changes {
		if !change.New.Submodule() {
			continue
		}
		inner := openAt(ctx, filepath.Join(f.dir, change.Path))
		if inner == nil {
			continue
		}
		if unpushed, err := git(inner, "rev-list", "-1", change.New.ID, "--not", "--remotes").Line(ctx); err != nil || unpushed != "" {
			stranded = append(stranded, gitops.Unsaved{Path: change.Path, Reason: "a nested repository, whose commits are nowhere else"})
		}
	}
	return stranded, err
}

// innerFiles writes a tree of the files of a repository inside the checkout. It returns "" if it cannot.
func (f *far) innerFiles(ctx context.Context, checkout *gitops.Checkout, path string) string {
	dir := filepath.Join(f.dir, path)
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil {
		return ""
	}
	scratch, err := os.MkdirTemp(f.folder, "inner-")
	if err != nil {
		return ""
	}
	defer os.RemoveAll(scratch)
	inner := func(args ...string) *gitcmd.Command {
		return gitcmd.InCheckout(dir, checkout.GitDir, args...).Internal().Setenv("GIT_INDEX_FILE=" + filepath.Join(scratch, "index"))
	}
	_ = inner("add", "--all", "--ignore-errors").Run(ctx) // some files are better than none
	tree, _ := inner("write-tree").Line(ctx)
	return tree
}
