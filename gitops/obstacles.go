package gitops

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/internal/git/spelling"
)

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
// given edits, and files that git does not know, ignored ones included. It fails
// if a file that changes shares its place on this disk with another of its tree.
func (c *Checkout) Obstacles(ctx context.Context, from, to string, edited []string) ([]string, error) {
	status, err := c.Repo.statusBetween(ctx, from, to)
	if err != nil {
		return nil, err
	}
	disk := spelling.DiskAt(c.Dir)
	changed := slices.Sorted(maps.Keys(status))
	for _, tree := range []string{to, from} {
		if err := disk.RefuseCollisions(ctx, c.Repo.git, tree, changed); err != nil {
			return nil, err
		}
	}

	// These go by the disk's key, so that no other spelling of a name slips through.
	touched := map[string]bool{}
	deleted := map[string]bool{}
	obstacles := map[string]string{}
	for _, name := range changed {
		touched[disk.Key(name)] = true
		if status[name] == "D" {
			deleted[disk.Key(name)] = true
		}
	}
	for _, name := range changed {
		if status[name] != "A" {
			continue
		}
		for _, file := range c.filesInPlaceOf(name) {
			if key := disk.Key(file); !deleted[key] {
				obstacles[key] = file
			}
		}
	}
	for _, name := range edited {
		if key := disk.Key(name); touched[key] || obstacles[key] != "" {
			obstacles[key] = name
		}
	}
	return slices.Sorted(maps.Values(obstacles)), nil
}

// filesInPlaceOf lists the files at a path, below it, or where one of its folders must go.
func (c *Checkout) filesInPlaceOf(name string) []string {
	var files []string
	_ = filepath.WalkDir(filepath.Join(c.Dir, name), func(file string, entry os.DirEntry, err error) error {
		if inner, _ := filepath.Rel(c.Dir, file); err == nil && !entry.IsDir() {
			files = append(files, filepath.ToSlash(inner))
		}
		return nil
	})
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if info, err := os.Lstat(filepath.Join(c.Dir, folder)); err == nil && !info.IsDir() {
			files = append(files, folder)
		}
	}
	return files
}
