package worktree

import (
	"context"
	"path/filepath"

	"github.com/git-deckent/git-deckent/internal/git/submodule"
	"github.com/git-deckent/git-deckent/state"
)

// Purge is [Manager.PurgeContext] for a caller with no context, and nobody to tell.
func (m *Manager) Purge(task *state.Task) (*state.Task, error) {
	task, _, err := m.PurgeContext(context.Background(), task)
	return task, err
}

// PurgeContext deletes all that a cleaned task has in the trash. What git holds
// of it can still be restored. A submodule commit that a branch names is first
// copied to the user's own submodule, and the notices say so.
func (m *Manager) PurgeContext(ctx context.Context, task *state.Task) (*state.Task, []state.Message, error) {
	if err := m.checkInPlace(task); err != nil {
		return nil, nil, err
	}
	notices, err := m.rescueCommits(ctx, task, true)
	if err != nil {
		return nil, nil, state.Refuse("the trash of task %s may hold the only copy of a commit that a branch names, and copying that failed: %v", task.ID, err).
			Because(err).WithHint("its trash is kept; once the cause is gone, run 'git deckent clean %s --purge'", task.ID)
	}
	task, err = m.deleteFromTrash(task, []string{"."})
	if err != nil {
		return nil, notices, err
	}
	return task, notices, removeTree(m.retiredModules(task.ID))
}

// retiredModules is where git keeps the history of a cleaned task's submodules.
func (m *Manager) retiredModules(id state.TaskID) string {
	return filepath.Join(m.retiredGitDir(id), "modules")
}

// rescueCommits copies what a gitlink names out of a cleaned task's
// repositories. If final is set, they are about to be deleted.
func (m *Manager) rescueCommits(ctx context.Context, task *state.Task, final bool) ([]state.Message, error) {
	folders := []string{m.retiredModules(task.ID)}
	if trash := task.Recovery.Trash; final && trash != "" {
		folders = append(folders, trash, trash+keptSuffix)
	}
	rescue := submodule.Rescue{Repo: m.repo, Home: task.Home, Since: task.Baseline, Final: final}
	rescued, err := rescue.From(ctx, folders...)
	if err != nil {
		return nil, err
	}
	var notices []state.Message
	for _, place := range rescued.Places {
		notices = append(notices, state.Say("commits that only task %s had are now in %s, under %s, and may need pushing", task.ID, place, submodule.KeptRefs))
	}
	return notices, noteLostRefs(m.retiredGitDir(task.ID), rescued.Refs)
}
