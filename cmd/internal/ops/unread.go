package ops

import (
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/state"
)

// IsUnread reports whether the task has work that waits to be read.
func (t *Task) IsUnread() bool { return isUnread(t.facts) }

// IsRead reports whether the user has read some of the task's work. If it [Task.IsUnread] too, it has changed since.
func (t *Task) IsRead() bool { return isRead(t.facts) }

func isRead(task taskFacts) bool { return hasOpenWork(task) && task.Lineage.Seen.Snapshot != "" }

func isUnread(task taskFacts) bool { return hasOpenWork(task) && task.Unread }

// StepsToRead gives the command that shows what is unread of the live tasks, if anything is.
func StepsToRead(tasks []*Task) []Step {
	if unread := unreadAmong(tasks); len(unread) == 1 {
		return []Step{stepToReadAll(string(unread[0].ID), unread)}
	} else if len(unread) == 0 {
		return nil
	}
	if slices.ContainsFunc(tasks, func(task *Task) bool { return task.facts.within }) { // there, no name stands for that task
		return []Step{stepToReadAll(strings.Join(typedIDs(idsOf(unreadAmong(tasks))), " "), tasks)}
	}
	return []Step{stepToReadAll("", tasks)}
}

// stepToReadAll is the review of the tasks by their name, without what has been read.
func stepToReadAll(name string, tasks []*Task) Step {
	if slices.ContainsFunc(tasks, (*Task).IsRead) {
		return stepToRead(strings.TrimSpace(name + " --unread"))
	}
	return stepToRead(name)
}

func unreadAmong(tasks []*Task) []*Task {
	return slices.DeleteFunc(slices.Clone(tasks), func(task *Task) bool { return !task.IsUnread() })
}

func idsOf(tasks []*Task) (ids []state.TaskID) {
	for _, task := range tasks {
		ids = append(ids, task.ID)
	}
	return ids
}

// hasOpenWork is true for changes that stand still, and that are neither landed nor put away.
func hasOpenWork(task taskFacts) bool {
	return task.State.Finished() && task.Broken == "" && task.Size.Files > 0 && !hasLanded(task) && !isPutAway(task)
}

// isPutAway reports whether the user has dealt with the work as it is now, by landing it or marking it done.
func isPutAway(task taskFacts) bool {
	if isPublished(task) {
		return task.State == state.Done && !task.newWork
	}
	return isTickedOff(task) || task.State == state.Done && !task.Edited
}
