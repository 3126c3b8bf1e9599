package ops

import (
	"context"
	"path/filepath"

	"github.com/git-deckent/git-deckent/runner/project"
	"github.com/git-deckent/git-deckent/state/config"
)

// ListProjects returns the user's list of repositories, by name.
func ListProjects(_ context.Context, c *Caller) ([]ProjectEntry, error) {
	if err := readers.check(c.role); err != nil {
		return nil, err
	}
	return project.List()
}

// AddProject puts a repository on the list, and runs nothing in it.
func AddProject(ctx context.Context, c *Caller, name, path string) (ProjectEntry, error) {
	if err := reviewers.check(c.role); err != nil {
		return ProjectEntry{}, err
	}
	if c.role != Terminal { // whose current folder gives a relative path a meaning
		path = config.ResolvePath("", path)
		if !filepath.IsAbs(path) {
			return ProjectEntry{}, invalid("the path must be absolute").WithHint("give the repository's whole path")
		}
	}
	entry, err := project.Add(ctx, name, path)
	return entry, refusalIsInvalid(err)
}

// RemoveProject takes a repository off the list, by its id, name or path.
func RemoveProject(_ context.Context, c *Caller, which string) (ProjectEntry, error) {
	if err := reviewers.check(c.role); err != nil {
		return ProjectEntry{}, err
	}
	return project.Remove(which)
}
