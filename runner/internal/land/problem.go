package land

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/git-deckent/git-deckent/state"
)

// Problem is why one task cannot land.
type Problem struct {
	Task state.TaskID
	// Why has a hint that says how to fix it.
	Why *state.Refusal
	// Conflicts lists the files, if the problem is a conflict. Resolvable is true if the task's agent could be asked about the problem.
	Conflicts  []string
	Resolvable bool
	// FixKept is true if a hook's fix has been put into the task. Squash then
	// says that its commits would fail again, since the fix is in none of them.
	FixKept, Squash bool
}

// Refuse makes one refusal of all the problems, with the command that lands
// the other tasks. Those are in the order of landing. fit, if it is known, is the largest set of them that passes.
func (r Request) Refuse(tasks []*state.Task, problems []Problem, fit []state.TaskID) error {
	var whats, hints []error
	for _, problem := range problems {
		whats = append(whats, problem.Why)
		hints = addHint(hints, &state.Refusal{What: problem.Why.Next})
	}
	refusal := state.Refuse("nothing has landed: %v", whats[0])
	if len(problems) > 1 {
		refusal = state.Refuse("nothing has landed:\n%v", errors.Join(whats...))
	}
	refusal.Kind = errors.Join(obstaclesOf(tasks, problems), problems[0].Why.Kind)

	if !slices.ContainsFunc(problems, func(p Problem) bool { return !p.FixKept }) {
		r.Squash = r.Squash || slices.ContainsFunc(problems, func(p Problem) bool { return p.Squash })
		return refusal.WithHint("%v\nthen land again with '%s'\nif the hook changes something every time, first commit with 'git deckent update %s && git deckent ready %[3]s --commit'",
			errors.Join(hints...), r.Command(Rest(tasks, nil)...), problems[0].Task)
	}
	isOffered := slices.ContainsFunc(hints, func(hint error) bool { return strings.Contains(hint.Error(), r.ResolveCommand()) })
	if len(tasks) > 1 && !isOffered && slices.ContainsFunc(problems, func(p Problem) bool { return p.Resolvable }) {
		hints = append(hints, state.Refuse("or have the tasks' agents fit them together with '%s'", r.ResolveCommand()))
	}
	rest := Rest(tasks, problems)
	onlyConflicts := !slices.ContainsFunc(problems, func(p Problem) bool { return len(p.Conflicts) == 0 })
	if onlyConflicts && len(fit) > 0 && !slices.Equal(slices.Sorted(slices.Values(rest)), fit) {
		return refusal.WithHint("land the tasks that pass together with '%s'; then:\n%v", r.Command(fit...), errors.Join(hints...))
	}
	isLeftToLand := func(task *state.Task) bool { return slices.Contains(rest, task.ID) && !hasLandedAsJudged(task) }
	if !slices.ContainsFunc(tasks, isLeftToLand) {
		return refusal.WithHint("%v", errors.Join(hints...))
	}
	return refusal.WithHint("land the rest with '%s'; then:\n%v", r.Command(rest...), errors.Join(hints...))
}

func addHint(hints []error, hint error) []error {
	if slices.ContainsFunc(hints, func(known error) bool { return known.Error() == hint.Error() }) {
		return hints
	}
	return append(hints, hint)
}

func hasLandedAsJudged(task *state.Task) bool {
	return task.State == state.Done && slices.ContainsFunc(task.Lineage.Landed, func(landed state.LandedWork) bool { return landed.Tree == task.Lineage.Saved.Tree })
}

// Names lists paths on one line. One that could start a line of its own is quoted.
func Names(paths []string) string {
	names := slices.Clone(paths)
	for i, name := range names {
		if strings.ContainsFunc(name, unicode.IsControl) {
			names[i] = strconv.Quote(name)
		}
	}
	return strings.Join(names, ", ")
}
