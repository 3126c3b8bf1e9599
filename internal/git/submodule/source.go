package submodule

import (
	"context"
	"os"
	"path/filepath"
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
		if !found || !filepath.IsLocal(link.Path) {
			continue
		}
		place := filepath.Join(dir, link.Path)
		if err := os.MkdirAll(place, 0o700); err != nil {
			return err
		}
		pointer := "gitdir: " + filepath.ToSlash(holder.GitDir) + "\n"
		if err := os.WriteFile(filepath.Join(place, ".git"), []byte(pointer), 0o600); err != nil {
			return err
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
