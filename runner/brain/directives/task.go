package directives

import (
	"reflect"
	"strings"
)

// draft is a task whose dependencies are not bound yet.
type draft struct {
	Task
	references     []reference
	criteria, noGo []string
	// statesDependencies is set by a Dependencies label, even one that says "none".
	statesDependencies bool
}

func readTasks(sections []section, r *report) []Task {
	var drafts []draft
	var unfilled []int
	lineOf := map[int]int{}
	for _, s := range sections {
		d := readTask(s, r)
		if reflect.DeepEqual(d, draft{Task: Task{Number: s.number, Line: s.line}}) {
			unfilled = append(unfilled, s.line)
			continue
		}
		if d.Title == "" {
			r.fail(s.line, "task %d has no title", s.number)
		}
		if earlier, repeated := lineOf[s.number]; repeated {
			r.fail(s.line, "task %d is already on line %d: give each task its own number", s.number, earlier)
		} else {
			lineOf[s.number] = s.line
		}
		drafts = append(drafts, d)
	}
	if len(drafts) == 0 {
		return nil
	}
	for _, line := range unfilled {
		r.warn(line, "this task is empty, so it is not planned")
	}
	return bindDependencies(drafts, r)
}

func readTask(s section, r *report) draft {
	d := draft{Task: Task{Number: s.number, Line: s.line, Title: s.title}}
	var prose []line
	for _, e := range readEntries(s.body) {
		if !e.taken && !s.lenient {
			warnOfStrayLabels(e.lines, r)
		}
		isProse := !e.taken || s.lenient && !d.canApply(e, r)
		// In another tool's list, "Dependencies" may name libraries.
		if isProse || d.apply(e, r) || s.lenient && e.kind == dependsLabel {
			prose = append(prose, e.lines...)
		}
	}
	d.Description = markdown(prose)
	if d.Title == "" {
		first, _, _ := strings.Cut(d.Description, "\n")
		d.Title, _ = cutBullet(strings.TrimSpace(first))
	}
	d.Criteria = strings.Join(d.criteria, "\n")
	d.NoGo = strings.Join(d.noGo, "\n")
	for _, list := range []*[]string{&d.Directories, &d.FilesWrite, &d.FilesRead, &d.Skills, &d.ExcludedSkills, &d.Checks} {
		*list = unique(*list)
	}
	return d
}

// canApply tries a label on a copy, and warns if its value is wrong.
func (d *draft) canApply(e entry, r *report) bool {
	var problems report
	trial := *d
	trial.apply(e, &problems)
	for _, problem := range problems.errors {
		r.warn(problem.Line, "this is read as prose, because as a label it is wrong: %s", problem.Message)
	}
	return len(problems.errors) == 0
}

// apply sets what a label says. It reports whether the label says more than
// that, in which case the worker should read it too.
func (d *draft) apply(e entry, r *report) (saysMore bool) {
	if len(e.values()) == 0 {
		return false
	}
	switch e.kind {
	case criteriaLabel:
		d.criteria = append(d.criteria, e.prose())
	case noGoLabel:
		d.noGo = append(d.noGo, e.prose())
	case filesLabel, scopeLabel, readsLabel:
		return d.applyPaths(e, r)
	case dependsLabel:
		return d.applyDependencies(e, r)
	case skillsLabel, checksLabel:
		return d.applyNames(e, r)
	default:
		return d.applySetting(e, r)
	}
	return false
}

func (e entry) prose() string {
	return strings.TrimSpace(unbold(e.value) + "\n" + markdown(dedent(e.lines[1:])))
}
