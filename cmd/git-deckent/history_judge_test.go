//go:build unix

package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
)

// landingStep is one task's part in a landing.
type landingStep struct {
	task   *taskRecord
	start  string     // the tree of its last landing, or else of the review's base
	later  []taskForm // its forms since then, up to the snapshot
	work   string     // the snapshot's tree
	tip    string     // the commit that it lands on
	target string     // that commit's tree
}

func (h *history) mergeFrom(start string, step landingStep) gitMerge {
	return h.oracle.merge(mergeOf{start: start, work: step.work, target: step.target})
}

// judgeLanding holds a landing that succeeded without a flag to git's merge.
func (h *history) judgeLanding(step landingStep, result string) ending {
	end := endLanded
	if want := h.mergeFrom(step.start, step); want.clean() {
		h.requireTree(want.tree, result)
	} else {
		end = endPassed
		if !h.followsFromACopy(step, result) {
			h.t.Fatalf("task %s conflicts in %v, yet land succeeded, and no copy of its work on main explains this change:\n%s",
				step.task.ID, want.conflicted, h.oracle.git("diff", step.target, result))
		}
	}
	if paths := h.whollyUndone(step, result); len(paths) > 0 {
		h.t.Fatalf("land succeeded, but main lacks what the review of %s shows in %v", step.task.ID, paths)
	}
	return end
}

func (h *history) requireTree(want, got string) {
	if got != want {
		h.t.Fatalf("land differs from git's merge (-git +land):\n%s", h.oracle.git("diff", want, got))
	}
}

// whollyUndone returns the reviewed files that had landed, and that the result has as the base does.
func (h *history) whollyUndone(step landingStep, result string) []string {
	base := step.task.baseTree
	if step.start == base {
		return nil
	}
	landed := h.oracle.differing(base, step.start)
	kept := h.oracle.differing(base, result)
	return slices.DeleteFunc(h.oracle.differing(base, step.work), func(path string) bool {
		return !slices.Contains(landed, path) || slices.Contains(kept, path) || h.livesOnRenamed(base, result, path)
	})
}

// livesOnRenamed reports whether the task made the path, and the result has that file under yet another new name.
func (h *history) livesOnRenamed(base, result, path string) bool {
	if h.oracle.contentOf(base, path)[path] {
		return false
	}
	stem, _, _ := strings.Cut(path, ".")
	added := strings.Fields(h.oracle.git("diff-tree", "-r", "--name-only", "--diff-filter=A", base, result))
	return slices.ContainsFunc(added, func(name string) bool { return strings.HasPrefix(name, stem+".") })
}

// followsFromACopy reports whether the result is git's clean merge from a later
// form that main has held. The snapshot is such a form too, and leaves main as it is.
//
// Contents tell what is a copy: a cherry-pick and the same edit made by hand look
// alike, and a cherry-pick that leaves out an earlier commit copies no whole form.
func (h *history) followsFromACopy(step landingStep, result string) bool {
	mainTrees := strings.Fields(h.git("log", "--format=%T", step.task.base+".."+step.tip))
	held := []string{step.start, step.task.baseTree}
	for _, form := range step.later {
		if !h.wasHeld(form.tree, held, mainTrees) {
			continue
		}
		if h.mergeFrom(form.tree, step).tree == result {
			return true
		}
		held = append(held, form.tree)
	}
	return false
}

// wasHeld reports whether the step from some start to the form would change nothing in one of main's trees.
func (h *history) wasHeld(form string, starts, mainTrees []string) bool {
	for _, tree := range mainTrees {
		for _, start := range starts {
			if h.oracle.merge(mergeOf{start: start, work: form, target: tree}).tree == tree {
				return true
			}
		}
	}
	return false
}

// judgeRefusal merges the tasks in turn, until one of them gives a reason to refuse.
func (h *history) judgeRefusal(steps []landingStep, got answer) ending {
	said := got.stdout + got.stderr
	offersBoth := strings.Contains(said, "--only-new") && strings.Contains(said, "--again")
	end := endUnjustified
	target := steps[0].target
	for _, step := range steps {
		step.target = target
		want := h.mergeFrom(step.start, step)
		if !want.clean() {
			end = endConflict
			break
		}
		if offersBoth && h.lacksUndoneWork(step, want.tree) {
			end = endJustified
			break
		}
		if offersBoth && h.takesBackShared(step, want.tree) {
			end = endSpared
			break
		}
		target = want.tree
	}
	h.total.add(end)
	require.NotEqual(h.t, endUnjustified, end, "git's merge is clean, but land said:\n%s", said)
	return end
}

// lacksUndoneWork reports whether the result lacks reviewed work that had landed.
func (h *history) lacksUndoneWork(step landingStep, result string) bool {
	base := step.task.baseTree
	if step.start == base {
		return false
	}
	// If nothing is missing, merging the whole review once more changes nothing.
	whole := h.oracle.merge(mergeOf{start: base, work: step.work, target: result})
	if whole.clean() {
		return whole.tree != result
	}
	return len(whole.changed) > 0 || slices.ContainsFunc(whole.conflicted, func(path string) bool {
		return h.undidLines(step, path)
	})
}

// undidLines reports whether main lacks a line that had landed, or has one whose removal had.
func (h *history) undidLines(step landingStep, path string) bool {
	base := h.oracle.contentOf(step.task.baseTree, path)
	landed := h.oracle.contentOf(step.start, path)
	now := h.oracle.contentOf(step.target, path)
	for line := range landed {
		if !base[line] && !now[line] {
			return true
		}
	}
	// Reverting only the newest landing brings back a line from an earlier form.
	earlier := maps.Clone(base)
	for _, form := range step.task.forms[:len(step.task.forms)-len(step.later)] {
		maps.Copy(earlier, h.oracle.contentOf(form.tree, path))
	}
	for line := range earlier {
		if !landed[line] && now[line] {
			return true
		}
	}
	return false
}

// noteShared records the part of a landed step that main had already.
func (h *history) noteShared(step landingStep, result string) {
	brought := h.oracle.changes(step.target, result)
	for _, change := range h.oracle.changes(step.start, step.work) {
		if !slices.Contains(brought, change) {
			step.task.shared = append(step.task.shared, change)
		}
	}
}

// takesBackShared reports whether the result reverses a change that the task had made, but did not bring to main.
func (h *history) takesBackShared(step landingStep, result string) bool {
	return slices.ContainsFunc(h.oracle.changes(result, step.target), func(change string) bool {
		return slices.Contains(step.task.shared, change)
	})
}
