package gitops

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// BusyWith returns the branch that a paused rebase or bisect here will return
// to, although HEAD is detached meanwhile.
func (c *Checkout) BusyWith() string {
	for _, file := range []string{"rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"} {
		if name, err := os.ReadFile(filepath.Join(c.GitDir, file)); err == nil {
			return strings.TrimPrefix(strings.TrimSpace(string(name)), "refs/heads/")
		}
	}
	return ""
}

// statusBetween returns git's letter for each file that differs between two trees.
func (r *Repo) statusBetween(ctx context.Context, from, to string) (map[string]string, error) {
	records, err := r.git("diff-tree", "-r", "-z", "--name-status", "--no-renames", "--ignore-submodules=all", from, to, "--").Records(ctx)
	if err != nil {
		return nil, err
	}
	status := map[string]string{}
	for pair := range slices.Chunk(records, 2) {
		status[pair[1]] = pair[0]
	}
	return status, nil
}

// Obstacles lists what going from one tree to another would overwrite: the
// given edits, and files that git does not know, ignored ones included.
func (c *Checkout) Obstacles(ctx context.Context, from, to string, edited []string) ([]string, error) {
	status, err := c.Repo.statusBetween(ctx, from, to)
	if err != nil {
		return nil, err
	}
	obstacles := slices.DeleteFunc(slices.Clone(edited), func(name string) bool { return status[name] == "" })
	for name, letter := range status {
		if letter != "A" {
			continue
		}
		// In the way is a file at the path, below it, or where a folder must go.
		_ = filepath.WalkDir(filepath.Join(c.Dir, name), func(file string, entry os.DirEntry, err error) error {
			if inner, _ := filepath.Rel(c.Dir, file); err == nil && !entry.IsDir() && status[filepath.ToSlash(inner)] != "D" {
				obstacles = append(obstacles, filepath.ToSlash(inner))
			}
			return nil
		})
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			if info, err := os.Lstat(filepath.Join(c.Dir, folder)); err == nil && !info.IsDir() && status[folder] != "D" {
				obstacles = append(obstacles, folder)
			}
		}
	}
	slices.Sort(obstacles)
	return slices.Compact(obstacles), nil
}

// Advance takes the index and the files from one commit to another, and keeps
// the user's edits to other files. HEAD is the caller's business. Running it
// again is harmless, and finishes one that was cut short.
func (c *Checkout) Advance(ctx context.Context, from, to string) error {
	if c.advance(ctx, from, to) == nil {
		return nil
	}
	written, err := c.CompleteTorn(ctx, from, to)
	if err == nil && len(written) > 0 {
		err = c.git("reset", "-q", "--pathspec-from-file=-", "--pathspec-file-nul", to+"^{tree}").
			Setenv("GIT_LITERAL_PATHSPECS=1").Input(gitcmd.JoinEnded(written, "\x00")).Shielded().Run(ctx)
	}
	if err != nil {
		return err
	}
	return c.advance(ctx, from, to)
}

func (c *Checkout) advance(ctx context.Context, from, to string) error {
	_ = c.git("update-index", "-q", "--refresh").Shielded().Run(ctx) // fails on any edited file
	return c.git("read-tree", "-m", "-u", "--no-recurse-submodules", from, to).Shielded().Run(ctx)
}

// SwitchFiles takes the files from a snapshot's tree to another tree, and
// leaves the index alone. It writes what differs even outside a sparse checkout.
func (c *Checkout) SwitchFiles(ctx context.Context, from, to string) error {
	index, err := c.indexOf(ctx, from)
	if err != nil {
		return err
	}
	defer index.remove()
	return index.git("read-tree", "-m", "-u", "--no-recurse-submodules", from, to).Config("core.sparseCheckout=false").Shielded().Run(ctx)
}

// indexOf returns a private index that holds a snapshot's tree.
func (c *Checkout) indexOf(ctx context.Context, tree string) (*privateIndex, error) {
	index, err := c.copyIndex()
	if err != nil {
		return nil, err
	}
	if err := index.git("read-tree", "--reset", "-i", tree).Run(ctx); err != nil {
		index.remove()
		return nil, err
	}
	_ = index.git("update-index", "-q", "--refresh").Run(ctx)
	return index, nil
}

// setIndex makes the index hold the tree, and touches no file.
func (c *Checkout) setIndex(ctx context.Context, tree string) error {
	if err := c.git("read-tree", "--reset", "-i", tree).Shielded().Run(ctx); err != nil {
		return err
	}
	_ = c.git("update-index", "-q", "--refresh").Shielded().Run(ctx)
	return nil
}
