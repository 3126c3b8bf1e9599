package worktree

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/submodule"
)

// innerWork is what lies behind a task's gitlinks, where no snapshot looks.
type innerWork struct {
	links []submodule.Link
	// uncommitted lists the changes that the snapshot does not know of.
	uncommitted []string
	// paused lists the submodules with a git operation in progress.
	paused []string
}

// gatherInner finds the work in a task's submodules and nested repositories.
func (m *Manager) gatherInner(ctx context.Context, removal *Removal, found *facts) (err error) {
	look := removal.look
	inner := &removal.inner
	if look == nil || !exists(removal.Task.Path) || !mayHaveGitlinks(removal.Task.Path, look.Snapshot) {
		return nil
	}
	top := cloneOf(look)
	inner.links, err = top.Links(ctx, look.Tree)
	if err != nil {
		return err
	}
	if err := m.gatherLinks(ctx, removal, found, top, "", inner.links); err != nil {
		return err
	}
	for _, unsaved := range look.Snapshot.Unsaved {
		inner.uncommitted = slices.DeleteFunc(inner.uncommitted, func(name string) bool { return Inside(name, unsaved.Path) })
	}
	slices.Sort(inner.uncommitted)
	inner.uncommitted = slices.Compact(inner.uncommitted)
	return nil
}

// gatherLinks looks behind each gitlink of parent, which lies in that folder of the worktree.
func (m *Manager) gatherLinks(ctx context.Context, removal *Removal, found *facts, parent submodule.Clone, folder string, links []submodule.Link) error {
	task := removal.Task
	inner := &removal.inner
	for _, link := range links {
		place := path.Join(folder, link.Path)
		clone := parent.Sub(link)
		if clone.Dir == "" {
			// Git never looks into the folder of a submodule that is not checked out.
			inner.uncommitted = slices.AppendSeq(inner.uncommitted, filesBelow(task.Path, place))
			continue
		}

		checkout := &gitops.Checkout{Repo: m.repo, Dir: clone.Dir, GitDir: clone.GitDir}
		operation, err := checkout.Operation(ctx)
		if err != nil {
			return err
		}
		if operation != "" {
			inner.paused = append(inner.paused, place)
			found.paused = append(found.paused, pausedOperation{name: operation, folder: place, wayOut: checkout.WayOut(operation)})
		}

		changed, err := clone.Uncommitted(ctx)
		if err != nil {
			return err
		}
		for _, name := range changed {
			inner.uncommitted = append(inner.uncommitted, path.Join(place, name))
		}
		deeper, err := clone.LinksAtHead(ctx)
		if err != nil {
			return err
		}
		if err := m.gatherLinks(ctx, removal, found, clone, place, deeper); err != nil {
			return err
		}
	}
	return nil
}

// mayHaveGitlinks reports whether a folder stands where git has a single entry.
// It saves other repositories a call of git.
func mayHaveGitlinks(top string, snap *gitops.Snapshot) bool {
	entries := map[string]bool{}
	parents := map[string]bool{}
	for _, name := range slices.Concat(snap.Tracked, snap.Changed) {
		entries[name] = true
		parents[path.Dir(name)] = true
	}
	for parent := range parents {
		found, _ := os.ReadDir(filepath.Join(top, parent))
		isGitlink := func(entry fs.DirEntry) bool { return entry.IsDir() && entries[path.Join(parent, entry.Name())] }
		if slices.ContainsFunc(found, isGitlink) {
			return true
		}
	}
	return entries[".gitmodules"] // the disk may spell a submodule's name otherwise
}
