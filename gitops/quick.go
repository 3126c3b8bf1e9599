package gitops

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// quickSnapshot fails wherever it is not sure to equal [Checkout.fullSnapshot].
func (c *Checkout) quickSnapshot(ctx context.Context, private map[string]bool) (*Snapshot, error) {
	n, err := c.narrow(ctx, slices.Collect(maps.Keys(private))...)
	if err != nil {
		return nil, err
	}
	snap := &Snapshot{Tree: n.headTree, Head: n.head, Branch: n.branch, Tracked: n.paths, headTree: n.headTree}
	if len(n.suspects) == 0 {
		return snap, nil
	}
	needed := n.needed()
	index, err := c.indexHolding(needed)
	if err != nil {
		return nil, err
	}
	defer index.remove()

	// Adding a plain file tells whether it has changed, so git need not read it twice.
	var plain, others []string
	for _, name := range n.suspects {
		if !private[name] && n.plain(name) {
			plain = append(plain, name)
		} else {
			others = append(others, name)
		}
	}
	found, err := n.ask(ctx, index, others)
	if err != nil {
		return nil, err
	}
	snap.Ignored = found.ignored
	snap.Staged = found.staged
	todo := c.sortChanges(snap, found, private)
	if len(snap.Changed)+len(todo.remove)+len(plain) == 0 {
		return snap, nil
	}
	todo.add = append(todo.add, plain...)
	if err := index.stage(ctx, snap, todo); err != nil {
		return nil, err
	}

	after, err := readIndexFile(index.path(), c.Repo.hash)
	if err != nil {
		return nil, err
	}
	snap.Changed = append(snap.Changed, edited(n.index, after, plain)...)
	if len(snap.Changed)+len(todo.remove) == 0 {
		return snap, nil
	}
	after.entries = replaceEntries(n.index.entries, needed, after.entries)
	snap.Tree, err = c.Repo.writeTrees(ctx, after, n.trees, slices.Concat(snap.Changed, todo.remove, n.stagedPaths))
	return snap, err
}

// plain reports whether the path is an ordinary file in HEAD, in the index and
// on the disk, and the same in the first two.
func (n *narrowing) plain(name string) bool {
	i, tracked := n.index.find(name)
	if !tracked || n.index.entries[i].mode&^0o777 != modeFile&^0o777 || slices.Contains(n.stagedPaths, name) {
		return false
	}
	info, err := os.Lstat(filepath.Join(n.checkout.Dir, name))
	return err == nil && info.Mode().IsRegular() && !n.checkout.beyondLink(name) && n.checkout.cannotSave(name) == ""
}

// edited returns those of the tracked paths whose entries differ. As for "git
// status", a new size is an edit even if converting line endings takes it back.
func edited(before, after *indexFile, paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		i, _ := before.find(name)
		j, kept := after.find(name)
		if !kept {
			return false
		}
		was := before.entries[i]
		now := after.entries[j]
		return was.id == now.id && was.mode == now.mode && (was.size == now.size || was.size == 0)
	})
}

// replaceEntries returns all the entries without the old ones among them, and
// with the new. Each list is sorted.
func replaceEntries(all, old, added []fileEntry) []fileEntry {
	result := make([]fileEntry, 0, len(all)-len(old)+len(added))
	for _, entry := range all {
		for len(added) > 0 && added[0].path <= entry.path {
			result = append(result, added[0])
			added = added[1:]
		}
		if len(old) > 0 && old[0].path == entry.path {
			old = old[1:]
		} else {
			result = append(result, entry)
		}
	}
	return append(result, added...)
}

// quickChanges is [Checkout.ChangedPaths] for a checkout that can be narrowed.
func (c *Checkout) quickChanges(ctx context.Context) (status, error) {
	n, err := c.narrow(ctx)
	if err != nil || len(n.suspects) == 0 {
		return status{}, err
	}
	index, err := c.indexHolding(n.needed())
	if err != nil {
		return status{}, err
	}
	defer index.remove()
	return n.ask(ctx, index, n.suspects, "--untracked-files=normal", "--ignored=no")
}
