package runner

import (
	"cmp"
	"maps"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/objects"
)

// ComparedFile is what became of one file in each task.
type ComparedFile struct {
	// Path is the file's old name if the tasks that changed it left it under different names.
	Path string `json:"path"`
	// Same is true if all of the tasks made the same of it.
	Same bool `json:"same"`
	// Changes is in the order of the ranking, with nil for a task that left it alone.
	Changes []*ComparedChange `json:"changes"`
}

// ComparedChange is one task's change to a file.
type ComparedChange struct {
	gitops.FileChange
	// Variant counts from 1, and is shared by the tasks that left the same content, with the same name and mode.
	Variant int `json:"variant"`
}

func compareFiles(ranking []*Contender) []ComparedFile {
	rows := changesByFile(ranking)
	files := []ComparedFile{}
	for _, path := range slices.Sorted(maps.Keys(rows)) {
		variants := numberVariants(ranking, rows[path])
		files = append(files, ComparedFile{Path: path, Same: variants == 1 && !slices.Contains(rows[path], nil), Changes: rows[path]})
	}
	return files
}

// changesByFile puts side by side what each task did to one file, also if some of them renamed it.
func changesByFile(ranking []*Contender) map[string][]*ComparedChange {
	disputed := disputedNames(ranking)
	rows := map[string][]*ComparedChange{}
	for i, c := range ranking {
		for _, change := range c.changes {
			path := change.Path
			if disputed[change.OldPath] {
				path = change.OldPath
			}
			if rows[path] == nil {
				rows[path] = make([]*ComparedChange, len(ranking))
			}
			rows[path][i] = &ComparedChange{FileChange: change}
		}
	}
	// Another task may have written a file under the new name, which this one has then not left alone either.
	for i, c := range ranking {
		for _, change := range c.changes {
			if row := rows[change.Path]; row != nil && row[i] == nil {
				row[i] = &ComparedChange{FileChange: change}
			}
		}
	}
	return rows
}

// disputedNames holds the old name of each file that the tasks which changed it left under different names.
func disputedNames(ranking []*Contender) map[string]bool {
	newNames := map[string]string{}
	disputed := map[string]bool{}
	for _, c := range ranking {
		for _, change := range c.changes {
			oldName := cmp.Or(change.OldPath, change.Path)
			if other, isKnown := newNames[oldName]; isKnown && other != change.Path {
				disputed[oldName] = true
			}
			newNames[oldName] = change.Path
		}
	}
	return disputed
}

// numberVariants fills in the variants of one file's changes, and returns how many there are.
func numberVariants(ranking []*Contender, changes []*ComparedChange) int {
	type outcome struct {
		path  string
		entry objects.Entry
	}
	var outcomes []outcome
	for i, change := range changes {
		if change == nil {
			continue
		}
		left := outcome{change.Path, ranking[i].files[change.Path]}
		if !slices.Contains(outcomes, left) {
			outcomes = append(outcomes, left)
		}
		change.Variant = slices.Index(outcomes, left) + 1
	}
	return len(outcomes)
}
