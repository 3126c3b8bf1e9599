package gitops

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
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
