package project

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-deckent/git-deckent/state/config"
)

// storedEntry is a project's file in the list.
type storedEntry struct {
	Entry
	// ProjectName is what that setting was when Name was given. Whichever of the two changed last counts.
	ProjectName string `json:"projectName,omitempty"`
}

// ListDir is the folder that holds the list, or empty without a home folder.
// Each project is a file named for its id, so that writers need no lock.
func ListDir() string {
	if config.UserDir() == "" {
		return ""
	}
	return filepath.Join(config.UserDir(), "projects")
}

func entryFile(id string) string { return filepath.Join(ListDir(), id+".json") }

func listedIDs() ([]string, error) {
	files, err := os.ReadDir(ListDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var ids []string
	for _, file := range files {
		if id, ok := strings.CutSuffix(file.Name(), ".json"); ok {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// readEntry gives only the id if the file is missing or damaged.
func readEntry(id string) Entry {
	var stored storedEntry
	data, err := os.ReadFile(entryFile(id))
	if err != nil || json.Unmarshal(data, &stored) != nil {
		return Entry{ID: id}
	}
	entry := Entry{ID: id, Name: stored.Name, Path: stored.Path}
	before := cmp.Or(stored.ProjectName, filepath.Base(stored.Path))
	if now := configuredName(stored.Path); now != "" && now != before {
		entry.Name = now
	}
	return entry
}

func writeEntry(entry Entry) error {
	data, err := json.Marshal(storedEntry{Entry: entry, ProjectName: configuredName(entry.Path)})
	if err != nil {
		return err
	}
	temp := filepath.Join(ListDir(), rand.Text())
	defer os.Remove(temp)
	if err := errors.Join(os.MkdirAll(ListDir(), 0o700), os.WriteFile(temp, append(data, '\n'), 0o600)); err != nil {
		return err
	}
	return os.Rename(temp, entryFile(entry.ID))
}

// configuredName returns a folder's projectName setting, or nothing if its settings cannot be read.
func configuredName(path string) string {
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	settings, err := config.Load(path)
	if err != nil {
		return ""
	}
	return settings.ProjectName
}
