package parcel

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/ignored"
	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// The most that is saved of the files which a new ignore rule hides. Anything larger is likely to be a build's output.
const (
	maxHiddenFiles = 1000
	maxHiddenBytes = 16 << 20
)

// hiddenFiles are ignored by a rule that the worker has added. They may be work, and would go with the container.
type hiddenFiles struct {
	// Tree holds Saved. It is empty if there are none.
	Tree           string
	Saved, Dropped []rawPath
}

func (f *far) hiddenIn(ctx context.Context, checkout *gitops.Checkout, snap *gitops.Snapshot) (found hiddenFiles, err error) {
	excludes := gitops.IgnorePatterns(string(f.given.Settings.Exclude))
	paths, err := ignored.ByNewRule(ctx, checkout, withoutCaches(snap.Ignored), f.given.Base, excludes)
	if err != nil {
		return found, err
	}
	room := int64(maxHiddenBytes)
	for _, path := range paths {
		info, err := os.Lstat(filepath.Join(f.dir, path))
		if err == nil && !info.IsDir() && info.Size() <= room && len(found.Saved) < maxHiddenFiles {
			room -= info.Size()
			found.Saved = append(found.Saved, rawPath(path))
		} else {
			found.Dropped = append(found.Dropped, rawPath(path))
		}
	}
	if len(found.Saved) > 0 {
		found.Tree = f.treeOf(ctx, checkout, convert[string](found.Saved))
	}
	if found.Tree == "" {
		found.Dropped = append(found.Dropped, found.Saved...)
		found.Saved = nil
	}
	found.Dropped = found.Dropped[:min(len(found.Dropped), maxHiddenFiles)]
	return found, nil
}

// withoutCaches leaves out the folders that ignore themselves, as .venv and .pytest_cache do.
func withoutCaches(paths []string) []string {
	var caches []string
	for _, path := range paths {
		if folder, found := strings.CutSuffix(path, "/.gitignore"); found {
			caches = append(caches, folder+"/")
		}
	}
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return slices.ContainsFunc(caches, func(cache string) bool { return strings.HasPrefix(path, cache) })
	})
}

// treeOf writes a tree of just those files. It returns "" if it cannot.
func (f *far) treeOf(ctx context.Context, checkout *gitops.Checkout, paths []string) string {
	scratch, err := os.MkdirTemp(f.folder, "hidden-")
	if err != nil {
		return ""
	}
	defer os.RemoveAll(scratch)
	index := "GIT_INDEX_FILE=" + filepath.Join(scratch, "index")
	if git(checkout, "update-index", "--add", "-z", "--stdin").Setenv(index).Input(gitcmd.JoinEnded(paths, "\x00")).Run(ctx) != nil {
		return ""
	}
	tree, _ := git(checkout, "write-tree").Setenv(index).Line(ctx)
	return tree
}

func (a *arrival) reportHidden(ctx context.Context) error {
	hidden := a.back.Hidden
	if len(hidden.Dropped) > 0 {
		a.warn("a new ignore rule hides %s, which did not come back from the container", names(convert[string](hidden.Dropped)))
	}
	if hidden.Tree == "" {
		return nil
	}
	ref, err := a.save(ctx, hidden.Tree, "The files that a new ignore rule hides")
	if err == nil {
		a.warn("a new ignore rule hides %s, which the worktree therefore lacks; %s keeps a copy", names(convert[string](hidden.Saved)), ref)
	}
	return err
}
