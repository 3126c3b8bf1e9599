package submodule

import (
	"context"
	"os"
	"slices"
	"strings"
)

// gone returns the links of before whose paths have no link in after.
func gone(before, after []Link) []Link {
	return slices.DeleteFunc(slices.Clone(before), func(link Link) bool { return hasPath(after, link.Path) })
}

// Leaving lists the submodules that are checked out, and are in the tree from but not in to.
func (c Clone) Leaving(ctx context.Context, from, to string) ([]Link, error) {
	if !c.ListsSubmodules() {
		return nil, nil
	}
	before, err := c.Links(ctx, from)
	if err != nil {
		return nil, err
	}
	after, err := c.Links(ctx, to)
	if err != nil {
		return nil, err
	}
	hasNoFiles := func(link Link) bool { return link.Name == "" || c.Sub(link).Dir == "" }
	return slices.DeleteFunc(gone(before, after), hasNoFiles), nil
}

// Within reports whether the path is that of one of the links, or lies below it.
func Within(links []Link, path string) bool {
	return slices.ContainsFunc(links, func(link Link) bool { return strings.HasPrefix(path+"/", link.Path+"/") })
}

// Vacate empties the folders of the submodules that are leaving. It comes
// before the checkout's own files move, since those may take their place.
func (s Switch) Vacate(ctx context.Context, from, to string) error {
	leaving, err := s.Checkout.Leaving(ctx, from, to)
	if err != nil {
		return err
	}
	for _, link := range leaving {
		dir := s.Checkout.Sub(link).Dir
		if err := s.remove(ctx, link); err != nil {
			return s.stuckError(link, err)
		}
		// An empty folder stands for the gitlink, so the checkout still matches from.
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
	}
	return nil
}

// remove deletes a submodule's files. Its history stays in the checkout's git directory.
func (s Switch) remove(ctx context.Context, link Link) error {
	clone := s.Checkout.Sub(link)
	if clone.Dir == "" || link.Name == "" {
		return nil
	}
	if err := clone.canRemoveFiles(ctx); err != nil || s.dryRun {
		return err
	}
	// Git refuses to open a clone whose folder is gone.
	_ = clone.onFiles("config", "--unset", "core.worktree").Run(ctx)
	return os.RemoveAll(clone.Dir)
}
