package project

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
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
	return Entry{ID: state.RepoKey(r.Repo.CommonDir), Name: filepath.Base(path), Path: path}
}

// ListDir is the folder that holds the list, or empty without a home folder.
// Each project is a file named for its id, so that writers need no lock.
func ListDir() string {
	if config.UserDir() == "" {
		return ""
	}
	return filepath.Join(config.UserDir(), "projects")
}

// Add puts the repository that holds path on the list, or renames it there.
// Nothing of the repository's is run or trusted.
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
	old, _ := readEntry(entry.ID)
	entry.Name = cmp.Or(strings.Join(strings.Fields(name), " "), old.Name, entry.Name)

	data, err := json.Marshal(entry)
	if err != nil {
		return entry, err
	}
	temp := filepath.Join(ListDir(), rand.Text())
	defer os.Remove(temp)
	if err := errors.Join(os.MkdirAll(ListDir(), 0o700), os.WriteFile(temp, append(data, '\n'), 0o600)); err != nil {
		return entry, err
	}
	return entry, os.Rename(temp, entryFile(entry.ID))
}

func entryFile(id string) string { return filepath.Join(ListDir(), id+".json") }

func readEntry(id string) (entry Entry, err error) {
	data, err := os.ReadFile(entryFile(id))
	if err == nil {
		err = json.Unmarshal(data, &entry)
	}
	entry.ID = id
	return entry, err
}

// List returns the user's projects by name. One whose file is damaged has no
// Path, and can still be removed.
func List() ([]Entry, error) {
	entries := []Entry{}
	files, err := os.ReadDir(ListDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, file := range files {
		if id, ok := strings.CutSuffix(file.Name(), ".json"); ok {
			entry, _ := readEntry(id)
			entry.Name = cmp.Or(entry.Name, id)
			entries = append(entries, entry)
		}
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
		return Entry{}, state.Refuse("there is no project %s on the list", which).Because(state.ErrNotFound).
			WithHint("see the list with 'git deckent project list'")
	case 1:
		return entries[0], os.Remove(entryFile(entries[0].ID))
	}
	return Entry{}, state.Refuse("%d projects are called %s", len(entries), which).WithHint("name one by its id, such as %s", entries[0].ID)
}
