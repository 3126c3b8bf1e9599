package land

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/state"
)

// UndoFailedResolution puts a task back as it was before its open resolution, if that was an errand.
// It leaves alone a task on which the user has worked since. The caller holds the task's lock.
func (u Updater) UndoFailedResolution(ctx context.Context, task *state.Task) (undone bool, err error) {
	open := task.Lineage.OpenResolution()
	update := task.Lineage.Update
	if open == nil || open.Errand == nil || update == nil || update.After.Tree != open.Replayed || task.State == state.Cleaned {
		return false, nil
	}
	look, err := LookIfMovable(ctx, u.Reviewer, task)
	if err != nil {
		return false, err
	}
	left := task.LastRun().Tree
	if task.AwaitsResolver() {
		left = open.Replayed
	}
	if left != "" && left != look.Tree {
		return false, nil
	}
	look.Task, err = u.Store.EditTask(task.ID, func(t *state.Task) {
		markUndone(t, open.Errand.RunsBefore)
		t.Comments = slices.DeleteFunc(t.Comments, func(comment state.Comment) bool { return comment.ID > open.Errand.LastComment && comment.Author != "" })
		t.Final = false
	})
	if err == nil {
		_, err = u.Apply(ctx, look, update.Before)
	}
	return err == nil, err
}

// markUndone marks the task's runs from first on. One that had no container to start its worker in gives its attempt back.
func markUndone(task *state.Task, first int) {
	for i := first; i < len(task.Runs); i++ {
		run := &task.Runs[i]
		run.Undone = true
		isAboutContainer := run.Failure != nil && (run.Failure.Kind == state.FailureExecutor || run.Failure.Kind == state.FailureLost)
		if i > 0 && task.Executor != "" && isAboutContainer && !run.HadWorker() {
			run.Attempt = task.Runs[i-1].Attempt
		}
	}
}
