package directives

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// reference is one item of a Dependencies label.
type reference struct {
	text string
	line int
}

// numberRange keeps "1 - 3" from being read as task 1 with a remark.
var numberRange = lazyPattern(`^(?:\pL+ )?\d+(?:-\d\d?| -+ (?:\pL+ )?\d+)$`)

func (d *draft) applyDependencies(e entry, r *report) (saysMore bool) {
	d.statesDependencies = true
	items, saysMore := listItems(e.values())
	for _, item := range items {
		if numberRange().MatchString(fold(item)) {
			r.fail(e.line(), `dependency %q looks like a range: name each task, as in "Task 1, Task 2"`, item)
			continue
		}
		item, remark := cutRemark(item)
		saysMore = saysMore || remark
		if !isNone(item) {
			d.references = append(d.references, reference{bare(item), e.line()})
		}
	}
	return saysMore
}

// A number, alone or after a sprint's: "3", "task3" or "490-003".
var taskNumber = lazyPattern(`^(?:task|gorev)?-?(?:(\d{1,9})|\d+-(\d{3}))$`)

// numbersIn reads "Task 3" or "tasks 1 and 2". It returns nil for anything else.
func numbersIn(text string) []int {
	var numbers []int
	for _, word := range words(text) {
		if m := taskNumber().FindStringSubmatch(word); m != nil {
			n, _ := strconv.Atoi(m[1] + m[2]) // nine digits always fit
			numbers = append(numbers, n)
		} else if !isAnd(word) && !slices.Contains([]string{"task", "tasks", "gorev", "gorevler"}, word) {
			return nil
		}
	}
	return numbers
}

// titleKey lets a prefix match whole words only: "A1" does not start "A10".
func titleKey(s string) string { return strings.Join(words(s), " ") + " " }

type titled struct {
	key    string
	number int
}

// titleIndex is sorted by key.
type titleIndex []titled

// find returns up to two tasks whose titles start with text.
func (index titleIndex) find(text string) []int {
	key := titleKey(text)
	i, _ := slices.BinarySearchFunc(index, key, func(t titled, key string) int { return cmp.Compare(t.key, key) })
	var numbers []int
	for _, t := range index[i:min(i+2, len(index))] {
		if strings.HasPrefix(t.key, key) {
			numbers = append(numbers, t.number)
		}
	}
	return numbers
}

// graph holds, for each task number, the tasks it needs and the line that says so.
type graph map[int]map[int]int

func bindDependencies(drafts []draft, r *report) []Task {
	needs := graph{}
	var titles titleIndex
	for _, d := range drafts {
		needs[d.Number] = map[int]int{}
		titles = append(titles, titled{titleKey(d.Title), d.Number})
	}
	slices.SortStableFunc(titles, func(a, b titled) int { return cmp.Compare(a.key, b.key) })

	tasks := make([]Task, len(drafts))
	for i, d := range drafts {
		for _, ref := range d.references {
			for _, n := range resolve(ref, titles, r) {
				if needs[n] == nil {
					r.fail(ref.line, "task %d depends on task %d, which is not in the file", d.Number, n)
					continue
				}
				needs[d.Number][n] = ref.line
			}
		}
		tasks[i] = d.Task
		tasks[i].DependsOn = slices.Sorted(maps.Keys(needs[d.Number]))
	}
	needs.reportCycles(r)
	return tasks
}

func resolve(ref reference, titles titleIndex, r *report) []int {
	if numbers := numbersIn(ref.text); numbers != nil {
		return numbers
	}
	if h := readHeading(ref.text); h.valid && slices.Contains(titles.find(h.title), h.number) {
		return []int{h.number}
	}
	switch found := titles.find(ref.text); len(found) {
	case 0:
		r.fail(ref.line, `dependency %q is neither a task number nor the start of a title: write "Task 1, Task 2"`, ref.text)
	case 1:
		return found
	default:
		r.fail(ref.line, "dependency %q could be task %d or task %d: use the number", ref.text, found[0], found[1])
	}
	return nil
}

// reportCycles reports at most one cycle for each task that closes one.
func (g graph) reportCycles(r *report) {
	var trail []int
	visited := map[int]bool{}
	onTrail := map[int]bool{}
	var visit func(n int)
	visit = func(n int) {
		if visited[n] {
			return
		}
		visited[n] = true
		onTrail[n] = true
		trail = append(trail, n)
		reported := false
		for _, next := range slices.Sorted(maps.Keys(g[n])) {
			if onTrail[next] && !reported {
				r.fail(g[n][next], "%s", describeCycle(trail[slices.Index(trail, next):]))
				reported = true
			}
			visit(next)
		}
		trail = trail[:len(trail)-1]
		onTrail[n] = false
	}
	for _, n := range slices.Sorted(maps.Keys(g)) {
		visit(n)
	}
}

func describeCycle(cycle []int) string {
	if len(cycle) == 1 {
		return fmt.Sprintf("task %d depends on itself", cycle[0])
	}
	var b strings.Builder
	for _, n := range cycle {
		fmt.Fprintf(&b, "task %d -> ", n)
	}
	return fmt.Sprintf("circular dependency: %stask %d", b.String(), cycle[0])
}
