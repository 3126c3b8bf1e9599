package brain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/git-deckent/git-deckent/runner/brain/internal/tasklist"
	"github.com/git-deckent/git-deckent/runner/brain/memory"
	"github.com/git-deckent/git-deckent/runner/prompt"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// payDebtFirst puts a task for each critical debt before the others.
func (p *plan) payDebtFirst(debts []memory.Debt, settings *config.Config) {
	var first []state.Brief
	for _, debt := range debts {
		if debt.Resolved || debt.Priority != state.PriorityCritical {
			continue
		}
		first = append(first, state.Brief{
			Title:       "Pay " + debt.ID,
			Description: fmt.Sprintf("Resolve this technical debt, which task %s left behind:\n\n%s", debt.OriginTaskID, debt.Description),
			Model:       settings.Active().DefaultModel, Priority: state.PriorityCritical, DebtID: debt.ID, IsPriorityFix: true,
			Reason: fmt.Sprintf("%s has been open for %d sprints", debt.ID, debt.SprintsOpen),
		})
	}
	for _, brief := range p.briefs {
		for i, id := range brief.Dependencies {
			brief.Dependencies[i] = state.NewTaskID(0, briefIndex(id)+1+len(first))
		}
	}
	p.briefs = append(first, p.briefs...)
}

// briefIndex returns the index of the brief that an id in a plan names.
func briefIndex(id state.TaskID) int {
	_, sequence := id.Numbers()
	return sequence - 1
}

// stackSharedFiles puts a task on top of each earlier one that declares one of
// its files, since side by side their work would conflict.
func (p *plan) stackSharedFiles() {
	// needs follows dependencies. awaitedBy follows them backwards, and stacking too.
	needs := make([][]int, len(p.briefs))
	awaitedBy := make([][]int, len(p.briefs))
	for i, brief := range p.briefs {
		for _, id := range brief.Dependencies {
			needs[i] = append(needs[i], briefIndex(id))
			awaitedBy[briefIndex(id)] = append(awaitedBy[briefIndex(id)], i)
		}
	}
	for later := range p.briefs {
		brief := &p.briefs[later]
		writes := map[string]bool{}
		for _, file := range brief.Scope.FilesWrite {
			writes[file] = true
		}
		before := reachable(needs, later)
		after := reachable(awaitedBy, later)
		for earlier := range later {
			if !before[earlier] && !after[earlier] && slices.ContainsFunc(p.briefs[earlier].Scope.FilesWrite, func(file string) bool { return writes[file] }) {
				brief.StackedOn = append(brief.StackedOn, state.NewTaskID(0, earlier+1))
				awaitedBy[earlier] = append(awaitedBy[earlier], later)
			}
		}
	}
}

// reachable marks the tasks to which the edges lead from one.
func reachable(edges [][]int, from int) []bool {
	seen := make([]bool, len(edges))
	var visit func(int)
	visit = func(task int) {
		seen[task] = true
		for _, next := range edges[task] {
			if !seen[next] {
				visit(next)
			}
		}
	}
	visit(from)
	return seen
}

// completeBriefs gives each task an allowed model, its persona, and the lessons that bear on it.
func (b *Brain) completeBriefs(p *plan, settings *config.Config, remembered string, warned *warnings) {
	library := prompt.Load(b.runner.Home)
	for i := range p.briefs {
		brief := &p.briefs[i]
		if !settings.Active().HaikuAllowed && strings.Contains(strings.ToLower(brief.Model), "haiku") {
			warned.give(state.Say("%q gets sonnet, because the mode %s does not allow haiku", brief.Title, settings.Mode))
			brief.Model = "sonnet"
		}
		for _, warning := range library.Assign(brief) {
			warned.give(state.Say("%q: %s", brief.Title, warning))
		}
		words := slices.Concat([]string{brief.Title, brief.Description}, brief.Scope.Directories, brief.Scope.FilesWrite)
		brief.Lessons = memory.Relevant(remembered, strings.Join(words, "\n"))
	}
}

// unstack takes a task off those that are not among the kept.
func unstack(task *state.Task, kept []*state.Task) {
	gone := func(id state.TaskID) bool {
		return !slices.ContainsFunc(kept, func(other *state.Task) bool { return other.ID == id })
	}
	task.StackedOn = slices.DeleteFunc(task.StackedOn, gone)
	task.BlockedBy = slices.DeleteFunc(task.BlockedBy, gone)
}

// chosen returns the tasks with the given numbers and all that they depend on,
// in order. No number chooses every task.
func chosen(tasks []*state.Task, numbers []int) ([]*state.Task, error) {
	if len(numbers) == 0 {
		return tasks, nil
	}
	wanted := map[state.TaskID]bool{}
	var want func(*state.Task)
	want = func(task *state.Task) {
		wanted[task.ID] = true
		for _, other := range tasks {
			if !wanted[other.ID] && slices.Contains(task.Dependencies, other.ID) {
				want(other)
			}
		}
	}
	for _, number := range numbers {
		i := slices.IndexFunc(tasks, func(task *state.Task) bool { return task.Number == number && number > 0 })
		if i < 0 {
			return nil, state.Refuse("the plan has no task %d", number).WithHint("the numbers of its tasks are %s", numbersOf(tasks))
		}
		want(tasks[i])
	}
	return slices.DeleteFunc(slices.Clone(tasks), func(task *state.Task) bool { return !wanted[task.ID] && task.Path == "" }), nil
}

// numbersOf lists the numbers that the tasks have in their source. One that pays a debt has none.
func numbersOf(tasks []*state.Task) string {
	var numbers []string
	for _, task := range tasks {
		if task.Number > 0 {
			numbers = append(numbers, strconv.Itoa(task.Number))
		}
	}
	return tasklist.Some(numbers)
}
