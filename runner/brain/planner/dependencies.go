package planner

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-deckent/git-deckent/state"
)

// node is what a task can be called, and what it calls its dependencies.
type node struct {
	id, title string
	written   []string
}

// link returns each task's dependencies as ascending numbers.
func (r *reader) link(nodes []node) [][]int {
	needs := make([][]int, len(nodes))
	for i, task := range nodes {
		r.task = i + 1
		for _, name := range task.written {
			switch found := resolve(name, nodes); {
			case len(found) == 1:
				needs[i] = addOnce(needs[i], found[0])
			case len(found) > 1:
				r.fail("dependency %.60q could be task %d or %d", name, found[0], found[1])
			case !strings.EqualFold(name, "none"):
				r.fail("dependency %.60q is not one of the tasks 1 to %d", name, len(nodes))
			}
		}
		slices.Sort(needs[i])
	}
	r.task = 0
	r.refuseCycles(needs)
	return needs
}

// resolve returns the tasks that a name may mean. Where the model has given
// its tasks ids, those are the numbers that it counts by.
func resolve(name string, nodes []node) (found []int) {
	number, numeric := numberIn(name)
	for _, matches := range []func(int, node) bool{
		func(_ int, n node) bool { return strings.EqualFold(n.id, name) },
		func(_ int, n node) bool { return !numeric && strings.EqualFold(n.title, name) },
		func(place int, n node) bool {
			if own, ok := numberIn(n.id); ok {
				place = own
			}
			return numeric && place == number
		},
		func(_ int, n node) bool { return strings.EqualFold(n.title, name) },
	} {
		for i, n := range nodes {
			if matches(i+1, n) {
				found = append(found, i+1)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

// numberIn reads 1, #1, Task 1, task-1, "Task 1: Title" and 006-001.
func numberIn(name string) (int, bool) {
	name, _, _ = strings.Cut(strings.ToLower(name), ":")
	if rest, ok := strings.CutPrefix(name, "task"); ok {
		name = strings.TrimLeft(rest, " -_")
	}
	if id, ok := state.ParseTaskID(name); ok {
		_, sequence := id.Numbers()
		return sequence, true
	}
	number, err := strconv.Atoi(strings.Trim(name, " #"))
	return number, err == nil
}

func (r *reader) refuseCycles(needs [][]int) {
	done := make([]bool, len(needs)+1)
	var visit func(task int, path []int)
	visit = func(task int, path []int) {
		if start := slices.Index(path, task); start >= 0 {
			var steps strings.Builder
			for _, step := range path[start:] {
				steps.WriteString(strconv.Itoa(step) + " -> ")
			}
			r.fail("the dependencies form a cycle: %s%d", steps.String(), task)
		} else if !done[task] {
			for _, next := range needs[task-1] {
				visit(next, append(path, task))
			}
			done[task] = true
		}
	}
	for i := range needs {
		visit(i+1, nil)
	}
}
