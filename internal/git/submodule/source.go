package submodule

import (
	"context"
	"os"
	"path/filepath"
	"slices"
)

// Gather makes dir look like a checkout to whoever clones submodules from it.
// At each link's path it puts only a .git file, which leads to the first of the
// parents' clones that has the commit.
func Gather(ctx context.Context, links []Link, parents []Clone, dir string) error {
	for _, link := range links {
		subs := Subs(parents, link)
		holder, found, err := FirstWith(ctx, subs, link.Commit)
		if err != nil {
			return err
		}
		existing := slices.IndexFunc(subs, Clone.Exists)
		if existing < 0 || !filepath.IsLocal(link.Path) {
			continue
		}
		if !found {
			holder = subs[existing] // it knows the remote to ask
		}
		place := filepath.Join(dir, link.Path)
		if err := os.MkdirAll(place, 0o700); err != nil {
			return err
		}
		pointer := "gitdir: " + filepath.ToSlash(holder.GitDir) + "\n"
		if err := os.WriteFile(filepath.Join(place, ".git"), []byte(pointer), 0o600); err != nil {
			return err
		}
		if !found {
			continue
		}
		inner, err := holder.Links(ctx, link.Commit)
		if err != nil {
			return err
		}
		if err := Gather(ctx, inner, subs, place); err != nil {
			return err
		}
	}
	return nil
}

// Share copies the commits that a tree's gitlinks name from the submodules of
// other checkouts into those that are checked out in own, which lack them.
func Share(ctx context.Context, links []Link, others []Clone, own Clone) error {
	for _, link := range links {
		receiver := own.Sub(link)
		if receiver.Dir == "" {
			continue
		}
		subs := Subs(others, link)
		holder, found, err := FirstWith(ctx, append([]Clone{receiver}, subs...), link.Commit)
		if err != nil {
			return err
		}
		if !found || holder == receiver {
			continue
		}
		inner, err := holder.Links(ctx, link.Commit)
		if err != nil {
			return err
		}
		// The inner ones go first, since a commit that has arrived is not looked at again.
		if err := Share(ctx, inner, subs, receiver); err != nil {
			return err
		}
		if err := (Transfer{Link: link, From: holder, To: receiver}).Run(ctx); err != nil {
			return err
		}
	}
	return nil
}
