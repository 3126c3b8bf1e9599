package prompt

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// Entry is a persona or a skill.
type Entry struct {
	// ID is the name of its folder, in lower case.
	ID          string   `json:"id"`
	Title       string   `json:"title,omitempty"`
	Version     string   `json:"version,omitempty"`
	Description string   `json:"description"`
	Triggers    []string `json:"triggers"`
	Enabled     bool     `json:"enabled"`
	// Source is "project", "built-in", or "stack" for a temporary persona.
	Source string `json:"source"`
	// Dir is the folder of a project's entry, relative to the home.
	Dir string `json:"dir,omitempty"`

	text string
}

// Library is what a home holds for prompts: DECKENT.md, personas and skills.
type Library struct {
	// Personas has the project's first, then the built-in and temporary ones.
	Personas []Entry
	Skills   []Entry
	// Problems says what was skipped, and why.
	Problems []string

	home, guide string
}

// Load reads a home's library, and no file outside the home. What is broken is
// skipped and named in Problems. An empty home has the built-in personas only.
func Load(home string) *Library {
	l := &Library{home: home}
	var temporary []Entry
	if root, err := os.OpenRoot(home); err == nil {
		defer root.Close()
		files := root.FS()
		l.guide, err = readText(files, "DECKENT.md")
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			l.Problems = append(l.Problems, fmt.Sprintf("workers do not get DECKENT.md: %v", err))
		}
		l.Personas = l.readAll(files, "persona", ".deckent/agents", "agent.json", "PROMPT.md")
		l.Skills = l.readAll(files, "skill", ".deckent/skills", "manifest.json", "SKILL.md")
		temporary = stackPersonas(files)
	} else if home != "" {
		l.Problems = append(l.Problems, fmt.Sprintf("the project's personas and skills are skipped: %v", err))
	}
	for _, persona := range slices.Concat(builtInPersonas(), temporary) {
		if find(l.Personas, persona.ID) == nil {
			l.Personas = append(l.Personas, persona)
		}
	}
	return l
}

func (l *Library) readAll(home fs.FS, kind, dir, manifestName, textName string) (entries []Entry) {
	folders, err := fs.ReadDir(home, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.Problems = append(l.Problems, fmt.Sprintf("the project's %ss are skipped: %v", kind, describe(dir, err)))
	}
	for _, folder := range folders {
		if folder.Type().IsRegular() || strings.HasPrefix(folder.Name(), ".") {
			continue
		}
		entry, err := readEntry(home, path.Join(dir, folder.Name()), manifestName, textName)
		if twin := find(entries, entry.ID); err == nil && twin != nil {
			err = fmt.Errorf("%s has the same name", twin.Dir)
		}
		if err != nil {
			l.Problems = append(l.Problems, fmt.Sprintf("the %s %s is skipped: %v", kind, folder.Name(), err))
			continue
		}
		entries = append(entries, entry)
	}
	return entries
}

func find(entries []Entry, id string) *Entry {
	if i := slices.IndexFunc(entries, func(e Entry) bool { return strings.EqualFold(e.ID, id) }); i >= 0 {
		return &entries[i]
	}
	return nil
}

// usable is find for an entry that is about to go into a prompt.
func usable(entries []Entry, id string) *Entry {
	if entry := find(entries, id); entry != nil && entry.Enabled {
		return entry
	}
	return nil
}
