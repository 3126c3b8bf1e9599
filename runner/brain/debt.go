package brain

import (
	"context"
	"errors"
	"slices"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/brain/memory"
	"github.com/git-deckent/git-deckent/state"
)

// isScopeAccepted reports whether the user has landed work that strays from its scope,
// and had read the task's changes to each of those files.
func (b *Brain) isScopeAccepted(ctx context.Context, task *state.Task) bool {
	evidence := task.Evidence
	seen := task.Lineage.Seen
	if evidence == nil || len(evidence.OutOfScope) == 0 || seen.Snapshot == "" {
		return false
	}
	if !slices.ContainsFunc(task.Lineage.Landed, func(landed state.LandedWork) bool { return landed.Tree == evidence.Work.Tree }) {
		return false
	}
	if seen.Tree == evidence.Work.Tree {
		return true
	}
	changes, err := b.runner.Repo.Diff(ctx, seen.Base, seen.Tree) // the work has moved on, as it does in an update
	read := review.OutOfScope(changes, task.Scope)
	return err == nil && !slices.ContainsFunc(evidence.OutOfScope, func(path string) bool { return !slices.Contains(read, path) })
}

// followDebt brings each row of debt in step with the task that left it.
func (b *Brain) followDebt(ctx context.Context, files *memory.Files) (changed bool, err error) {
	if !files.Exists() {
		return false, nil
	}
	unarchiveErr := files.UnarchiveDebt(func(id state.TaskID) bool {
		task, err := b.store.Task(id)
		return err == nil && task.State != state.Cleaned
	})
	changed, err = files.FollowDebt(func(id state.TaskID) *memory.TaskOutcome {
		task, err := b.store.Task(id)
		if err != nil || task.State.Active() || task.Evidence == nil {
			return nil
		}
		outcome := b.taskOutcome(ctx, task)
		outcome.Verdict = task.Verdict // marking a task done pays nothing
		outcome.Discarded, err = b.isDiscarded(ctx, task)
		if err != nil {
			return nil
		}
		return &outcome
	})
	return changed, errors.Join(err, unarchiveErr)
}

// isDiscarded reports whether a task was cleaned with none of its work landed, by us or by hand.
// Published work may yet be merged, unless its pull request was closed.
func (b *Brain) isDiscarded(ctx context.Context, task *state.Task) (bool, error) {
	if task.State != state.Cleaned || len(task.Lineage.Landed) > 0 && !wasTurnedDown(task) {
		return false, nil
	}
	landed, err := b.runner.Reviewer.Landed(ctx, review.SavedLook(task))
	return !landed, err
}

// recountDebt keeps the counts of debt true for the sprint that ran last, in its record and its retrospective.
func (b *Brain) recountDebt(sprints []*state.Sprint) error {
	var last *state.Sprint
	for _, sprint := range sprints {
		if sprint.Status != state.SprintPlanning && (last == nil || sprint.Number > last.Number) {
			last = sprint
		}
	}
	if last == nil || last.Status != state.SprintComplete || last.Metrics == nil || !b.files(last.Home).Exists() {
		return nil
	}
	counts, err := b.files(last.Home).RecountDebt(last.ID)
	was := memory.DebtCounts{New: last.Metrics.NewDebtCount, Resolved: last.Metrics.ResolvedDebtCount, Open: last.Metrics.TotalOpenDebt}
	if err != nil || counts == was {
		return err
	}
	_, err = b.store.EditSprint(last.ID, func(s *state.Sprint) {
		if s.Metrics != nil {
			setDebtCounts(s.Metrics, counts)
		}
	})
	return err
}

func setDebtCounts(metrics *state.Metrics, counts memory.DebtCounts) {
	metrics.NewDebtCount = counts.New
	metrics.ResolvedDebtCount = counts.Resolved
	metrics.TotalOpenDebt = counts.Open
}

// paysResolvedDebt reports whether a plan has a task for a debt that has been resolved since.
func (b *Brain) paysResolvedDebt(plan *state.Sprint) bool {
	tasks, _ := b.store.Tasks(plan.TaskIDs)
	return slices.ContainsFunc(b.files(plan.Home).Read().Debt, func(debt memory.Debt) bool {
		return debt.Resolved && slices.ContainsFunc(tasks, func(task *state.Task) bool { return task.DebtID == debt.ID })
	})
}
