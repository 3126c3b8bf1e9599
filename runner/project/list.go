package project

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// Entry is a repository on the user's list of projects.
type Entry struct {
	// ID is the same for every working tree of one repository.
	ID   string `json:"id"`
	Name string `json:"name"`
	Path string `json:"path"`
}

// EntryOf describes an open repository, whether or not it is on the list.
func EntryOf(r *runner.Runner) Entry {
	path := cmp.Or(r.Home, r.Repo.CommonDir)
	return Entry{ID: state.RepoKey(r.Repo.CommonDir), Name: cmp.Or(configuredName(path), filepath.Base(path)), Path: path}
}

// Add puts the repository that holds path on the list, or renames it there.
// Nothing of the repository's is run or trusted. It refuses a second working tree
// of a listed repository, since new tasks would then land on another branch.
func Add(ctx context.Context, name, path string) (Entry, error) {
	const hint = "name a folder of a git repository"
	if ListDir() == "" {
		return Entry{}, state.Refuse("there is no home folder to keep the list of projects in").WithHint("set HOME")
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return Entry{}, state.Refuse("there is no folder %s", path).WithHint(hint)
	}
	r, err := runner.Open(ctx, path, runner.Options{})
	if errors.Is(err, gitops.ErrNotRepository) {
		return Entry{}, state.Refuse("%s is not in a git repository", path).WithHint(hint)
	} else if err != nil {
		return Entry{}, err
	}
	entry := EntryOf(r)
	old := readEntry(entry.ID)
	if old.Path != entry.Path && hasWorkingTree(ctx, old) {
		return Entry{}, state.Refuse("%s is another working tree of the project %s, which stays on the list at %s", entry.Path, old.Name, old.Path).
			WithHint("to move the project, type 'git deckent project remove %s', and then add the new folder", old.ID)
	}
	entry.Name = cmp.Or(strings.Join(strings.Fields(name), " "), old.Name, entry.Name)
	return entry, writeEntry(entry)
}

// hasWorkingTree reports whether an entry's folder is still a working tree of its repository.
func hasWorkingTree(ctx context.Context, entry Entry) bool {
	if entry.Path == "" {
		return false
	}
	r, _ := runner.Open(ctx, entry.Path, runner.Options{}) // a repair that fails leaves it a repository
	return r != nil && r.Home == entry.Path && state.RepoKey(r.Repo.CommonDir) == entry.ID
}

// Find returns the listed project that has this id.
func Find(id string) (Entry, error) {
	ids, err := listedIDs()
	if err != nil {
		return Entry{}, err
	}
	if !slices.Contains(ids, id) {
		return Entry{}, notListed(id)
	}
	return listedEntry(id), nil
}

// listedEntry calls a project by its id if its file is damaged.
func listedEntry(id string) Entry {
	entry := readEntry(id)
	entry.Name = cmp.Or(entry.Name, id)
	return entry
}

func notListed(which string) error {
	return state.Refuse("there is no project %s on the list", which).Because(state.ErrNotFound).
		WithHint("see the list with 'git deckent project list'")
}

// List returns the user's projects by name. One whose file is damaged has no
// Path, and can still be removed.
func List() ([]Entry, error) {
	ids, err := listedIDs()
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, len(ids))
	for i, id := range ids {
		entries[i] = listedEntry(id)
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return entries, nil
}

// Remove takes a project off the list, by its id, name or path. The repository
// and its tasks stay as they are.
func Remove(which string) (Entry, error) {
	entries, err := List()
	if err != nil {
		return Entry{}, err
	}
	folder, _ := os.Stat(which)
	entries = slices.DeleteFunc(entries, func(entry Entry) bool {
		own, _ := os.Stat(entry.Path)
		return entry.ID != which && !strings.EqualFold(entry.Name, which) && entry.Path != filepath.Clean(which) && !os.SameFile(folder, own)
	})
	switch len(entries) {
	case 0:
		return Entry{}, notListed(which)
	case 1:
		return entries[0], os.Remove(entryFile(entries[0].ID))
	}
	return Entry{}, state.Refuse("%d projects are called %s", len(entries), which).WithHint("name one by its id, such as %s", entries[0].ID)
}
