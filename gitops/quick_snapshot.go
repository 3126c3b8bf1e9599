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
	scan, err := c.scanQuickly(ctx, slices.Collect(maps.Keys(private))...)
	if err != nil {
		return nil, err
	}
	snap := &Snapshot{Tree: scan.headTree, Head: scan.head, Branch: scan.branch, Tracked: scan.paths, headTree: scan.headTree}
	if len(scan.suspects) == 0 {
		return snap, nil
	}
	needed := scan.needed()
	index, err := c.indexHolding(needed)
	if err != nil {
		return nil, err
	}
	defer index.remove()

	// Adding a plain file tells whether it has changed, so git need not read it twice.
	var plain, others []string
	for _, name := range scan.suspects {
		if !private[name] && scan.plain(name) {
			plain = append(plain, name)
		} else {
			others = append(others, name)
		}
	}
	found, err := scan.statusOf(ctx, index, others)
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
	snap.Changed = append(snap.Changed, edited(scan.index, after, plain)...)
	if len(snap.Changed)+len(todo.remove) == 0 {
		return snap, nil
	}
	after.entries = replaceEntries(scan.index.entries, needed, after.entries)
	snap.Tree, err = c.Repo.writeTrees(ctx, after, scan.trees, slices.Concat(snap.Changed, todo.remove, scan.stagedPaths))
	return snap, err
}

// plain reports whether the path is an ordinary file in HEAD, in the index and
// on the disk, and the same in the first two.
func (scan *quickScan) plain(name string) bool {
	i, tracked := scan.index.find(name)
	if !tracked || scan.index.entries[i].mode&^0o777 != modeFile&^0o777 || slices.Contains(scan.stagedPaths, name) {
		return false
	}
	info, err := os.Lstat(filepath.Join(scan.checkout.Dir, name))
	return err == nil && info.Mode().IsRegular() && !scan.checkout.beyondLink(name) && scan.checkout.cannotSave(name) == ""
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

// quickChanges is [Checkout.ChangedPaths] by way of a [quickScan].
func (c *Checkout) quickChanges(ctx context.Context) (status, error) {
	scan, err := c.scanQuickly(ctx)
	if err != nil || len(scan.suspects) == 0 {
		return status{}, err
	}
	index, err := c.indexHolding(scan.needed())
	if err != nil {
		return status{}, err
	}
	defer index.remove()
	return scan.statusOf(ctx, index, scan.suspects, "--untracked-files=normal", "--ignored=no")
}
