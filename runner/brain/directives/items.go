package directives

import (
	"github.com/git-deckent/git-deckent/runner/brain/internal/tasklist"
)

func (r *report) forList() tasklist.Report { return tasklist.Report{Fail: r.fail, Warn: r.warn} }

// numberItems counts the items, unless each has a number of its own.
func numberItems(items []*tasklist.Item) {
	seen := map[int]bool{0: true}
	for _, item := range items {
		seen[item.Number] = true
	}
	if len(seen) > len(items) {
		return
	}
	for i, item := range items {
		item.Number = i + 1
	}
}

func tooManyOpen(items []*tasklist.Item, r *report) bool {
	open := 0
	for _, item := range items {
		if item.Status == tasklist.Open {
			open++
		}
		if open > maxTasks {
			r.failTooMany(item.Line)
			return true
		}
	}
	return false
}

func (r *report) failTooMany(line int) {
	r.fail(line, "more than %d tasks: split them over several sprints", maxTasks)
}

// openTasks returns the tasks of the items that can be planned, with their dependencies.
// It takes one written task for each item.
func openTasks(items []*tasklist.Item, written []Task, r *report) (tasks []Task) {
	tasklist.Bind(items, r.forList())
	tasklist.NameLeftOut(items, r.forList())
	needs := graph{}
	for i, item := range items {
		if item.Status != tasklist.Open {
			continue
		}
		task := written[i]
		task.DependsOn = item.DependsOn
		needs[task.Number] = map[int]int{}
		for _, number := range task.DependsOn {
			needs[task.Number][number] = task.Line
		}
		tasks = append(tasks, task)
	}
	needs.reportCycles(r)
	return tasks
}
