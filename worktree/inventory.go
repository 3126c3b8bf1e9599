package worktree

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/state"
)

// A clean notes what it leaves to the trash, so that a restore can tell what is
// missing. The lists lie in the worktree's git directory, which outlives the trash.
const (
	// trashedList names each file that no snapshot holds.
	trashedList = "deckent-trashed"
	// editedList names the files and submodules of which git may hold less than was there.
	editedList = "deckent-edited"
	// ignoredList is the removal's Ignored.
	ignoredList = "deckent-ignored"
	// nestedList names the nested repositories that a gitlink stands for.
	nestedList = "deckent-nested"
)

// takeInventory writes the lists for a worktree that is still in its place.
func takeInventory(removal *Removal) error {
	look := removal.look
	edited := slices.Concat(removal.uncertain, removal.inner.uncommitted, removal.inner.paused)
	for _, unsaved := range look.Snapshot.Unsaved {
		edited = append(edited, unsaved.Path)
	}
	places := slices.Concat(look.Snapshot.Ignored, edited)
	var nested []string
	for _, link := range removal.inner.links {
		places = append(places, link.Path)
		if link.Name == "" && cloneOf(look).Sub(link).Exists() {
			nested = append(nested, link.Path)
		}
	}
	var trashed []string
	for _, place := range places {
		trashed = slices.AppendSeq(trashed, filesBelow(look.Checkout.Dir, place))
	}
	gitDir := look.Checkout.GitDir
	return errors.Join(
		writeList(gitDir, editedList, edited),
		writeList(gitDir, ignoredList, removal.Ignored),
		writeList(gitDir, nestedList, nested),
		writeList(gitDir, trashedList, trashed))
}

func writeList(gitDir, list string, names []string) error {
	return os.WriteFile(filepath.Join(gitDir, list), []byte(strings.Join(names, "\x00")), 0o600)
}

// readList returns nothing for a list that cannot be read.
func readList(gitDir, list string) []string {
	data, _ := os.ReadFile(filepath.Join(gitDir, list))
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == 0 })
}

// IgnoredInTrash lists those of a cleaned task's ignored files that its trash still holds.
func (m *Manager) IgnoredInTrash(task *state.Task) []string {
	trash := task.Recovery.Trash
	return slices.DeleteFunc(readList(m.retiredGitDir(task.ID), ignoredList), func(name string) bool {
		return trash == "" || !exists(filepath.Join(trash, name))
	})
}
