package brain

import (
	"slices"

	"github.com/git-deckent/git-deckent/state"
)

// Current returns a copy of a sprint's record that is true of its tasks as they are now. The
// copy has only the alerts and clashes whose cause lasts, and metrics that count today's verdicts.
// Of the results of trying the tasks together, the newest counts.
// It starts no git, so landed may name the tasks that were merged by hand.
func (b *Brain) Current(sprint *state.Sprint, tasks []*state.Task, landed ...state.TaskID) *state.Sprint {
	now := present{sprint: sprint, tasks: tasks, merged: landed}
	current := *sprint
	tried := b.asLastTried(now)
	current.Combined = tried.combined()
	current.Alerts = b.lastingAlerts(now)
	if hasProblem(current.Combined) {
		current.Alerts = append(current.Alerts, combinedAlert(tried.sprint, current.Combined))
	}
	if sprint.Status == state.SprintComplete {
		current.Metrics = new(currentMetrics(sprint, tasks))
	}
	return &current
}

// present is a sprint's record, with its tasks as they are now.
type present struct {
	sprint *state.Sprint
	tasks  []*state.Task
	merged []state.TaskID
}

// task returns nil for a task of another sprint, or of none.
func (p present) task(id state.TaskID) *state.Task {
	if i := slices.IndexFunc(p.tasks, func(task *state.Task) bool { return task.ID == id }); i >= 0 {
		return p.tasks[i]
	}
	return nil
}

// isClosed reports whether the user is finished with a task: it has landed, was marked done or was cleaned.
func (p present) isClosed(task *state.Task) bool {
	return task.State == state.Done || task.State == state.Cleaned || slices.Contains(p.merged, task.ID)
}

func (p present) hasLanded(task *state.Task) bool {
	isPut := p.isClosed(task) && len(task.Lineage.Landed) > 0
	return isPut && !p.awaitsMerge(task) && !wasTurnedDown(task) || slices.Contains(p.merged, task.ID)
}

// awaitsMerge reports whether a task is done only in that its work is on a branch of its own.
func (p present) awaitsMerge(task *state.Task) bool {
	isMerged := task.PullRequest != nil && task.PullRequest.State == state.PullMerged || slices.Contains(p.merged, task.ID)
	return task.Published != nil && task.State == state.Done && !isMerged && !wasTurnedDown(task)
}

// wasTurnedDown reports whether the task's pull request was closed without a merge.
func wasTurnedDown(task *state.Task) bool {
	return task.PullRequest != nil && task.PullRequest.State == state.PullClosed
}

// isOver reports whether the sprint has ended, and none of its work is left to deal with.
func (p present) isOver() bool {
	isOpen := func(task *state.Task) bool { return task.Path != "" && !p.isClosed(task) }
	return p.sprint.Status == state.SprintComplete && !slices.ContainsFunc(p.tasks, isOpen) && len(tasksLeft(p.sprint, p.tasks)) == 0
}

// hasChanged reports whether a task's passing work is no longer what was checked together.
func (p present) hasChanged(task *state.Task) bool {
	if task.State.Active() {
		return false // nothing is known until it has been judged
	}
	if tree, known := p.sprint.Trees[task.ID]; known || !task.Passed() {
		return !task.Passed() || task.PassedWork().Tree != tree
	}
	ended := p.sprint.CompletedAt
	return !ended.IsZero() && task.Evidence != nil && task.Evidence.JudgedAt.After(ended)
}

// stillClash reports whether tasks that did not go together are all as they
// were, and one of them has yet to land.
func (p present) stillClash(ids []state.TaskID) (lasts bool) {
	for _, id := range ids {
		switch task := p.task(id); {
		case task == nil:
		case p.hasChanged(task):
			return false
		case !p.isClosed(task), p.awaitsMerge(task):
			lasts = true
		case !p.hasLanded(task):
			return false
		}
	}
	return lasts
}

// combined is the combined check, less the clashes that have ended. Once all
// have, it is nil, since nobody has checked the tasks as they are now.
func (p present) combined() *state.Combined {
	recorded := p.sprint.Combined
	switch {
	case recorded == nil || recorded.Problem == "":
		return recorded
	case len(recorded.Tasks) == 0 && !p.isOver(), len(recorded.LeftOut) == 0 && p.stillClash(recorded.Tasks):
		return recorded // it does not say which tasks are at fault
	}
	lasting := *recorded
	lasting.LeftOut = slices.DeleteFunc(slices.Clone(recorded.LeftOut), func(clash state.Clash) bool {
		return !p.stillClash(append([]state.TaskID{clash.Task}, clash.With...))
	})
	switch len(lasting.LeftOut) {
	case 0:
		return nil
	case len(recorded.LeftOut):
		return recorded
	}
	lasting.Problem = lasting.WhyLeftOut()
	return &lasting
}

// recordTrees notes which work has just been checked together, unless that is noted already.
func (b *Brain) recordTrees(id string) {
	b.editOrLog(id, "the trees that were checked together", func(s *state.Sprint) {
		tasks, err := b.store.Tasks(s.TaskIDs)
		if err != nil || s.Trees != nil || s.Combined == nil {
			return
		}
		s.Trees = passedTrees(tasks)
	})
}
