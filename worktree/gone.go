package worktree

import (
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/state"
)

// GoneFromTrash lists what a cleaned task had that git does not hold in full, and that its trash has lost:
// ignored files, nested repositories, and changes that no snapshot could save.
func (m *Manager) GoneFromTrash(task *state.Task) []string {
	trash := task.Recovery.Trash
	gitDir := m.retiredGitDir(task.ID)
	names := slices.Concat(readList(gitDir, ignoredList), readList(gitDir, nestedList), readList(gitDir, editedList))
	names = slices.DeleteFunc(names, func(name string) bool { return trash != "" && exists(filepath.Join(trash, name)) })
	// A folder that was swept may lie inside one that is still there.
	for _, folder := range task.Recovery.Dropped {
		if folder != "." {
			names = append(names, folder+"/")
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
