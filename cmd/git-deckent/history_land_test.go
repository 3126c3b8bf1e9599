//go:build unix

package main

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
)

// landReport is the part of "land --json" that tells which commit each task became.
type landReport struct {
	Tasks []struct{ ID, Method, Commit string }
}

// belongings are what a refusal must leave alone.
type belongings struct {
	branches  string
	index     string
	userFiles map[string]string
	taskFiles []map[string]string
}

func (h *history) belongings() belongings {
	all := belongings{branches: h.git("for-each-ref", "refs/heads"), index: h.git("ls-files", "--stage"), userFiles: h.filesOf(h.repo)}
	for _, task := range h.tasks {
		all.taskFiles = append(all.taskFiles, h.filesOf(task.Path))
	}
	return all
}

// land lands the tasks, judges what happened, and returns how it ended for the last one.
func (h *history) land(tasks []*taskRecord, squash bool) ending {
	var flags []string
	if squash {
		flags = append(flags, "--squash")
	}
	steps := h.plan(tasks)
	got := h.runLand(steps, flags)
	if got.ok {
		return h.judgeSuccess(steps, got, h.judgeLanding)
	}
	end := h.judgeRefusal(steps, got)
	if (end == endJustified || end == endSpared) && len(steps) == 1 && h.chance(70) {
		h.followHint(steps[0], flags)
	}
	return end
}

// plan notes how things stand, before a landing changes them.
func (h *history) plan(tasks []*taskRecord) (steps []landingStep) {
	tip, tree := h.tip(h.repo)
	for _, task := range tasks {
		h.noteSnapshot(task)
		start, later := h.lastLanding(task)
		steps = append(steps, landingStep{task: task, start: start, later: later, work: task.snapshot().tree, tip: tip, target: tree})
	}
	return steps
}

// runLand runs land, and checks what must hold whatever the merge gives.
func (h *history) runLand(steps []landingStep, flags []string) answer {
	args := []string{"deckent", "land", "--json"}
	for _, step := range steps {
		args = append(args, step.task.ID)
	}
	args = append(args, flags...)
	h.journal = append(h.journal, "git "+strings.Join(args, " "))

	before := h.belongings()
	got := h.try(h.repo, "git", args...)
	after := h.belongings()
	if !got.ok {
		require.Equal(h.t, before, after, "a refusal changed something:\n%s", got.stderr)
		return got
	}
	require.Equal(h.t, before.taskFiles, after.taskFiles, "a landing changed a task's files")
	require.Equal(h.t, "## main", h.git("status", "--porcelain", "--branch"), "the user's checkout does not match main")
	require.True(h.t, h.isOnMain(steps[0].tip), "main lost its old tip")
	return got
}

// judgeSuccess hands the judge each task's step with the tree that it gave, and records the landings.
func (h *history) judgeSuccess(steps []landingStep, got answer, judge func(step landingStep, result string) ending) (end ending) {
	var report landReport
	require.NoError(h.t, json.Unmarshal([]byte(got.stdout), &report), got.stdout)
	require.Len(h.t, report.Tasks, len(steps))

	tip := steps[0].tip
	tree := steps[0].target
	for i, step := range steps {
		entry := report.Tasks[i]
		require.Equal(h.t, step.task.ID, entry.ID, "the tasks landed in another order")
		step.tip = tip
		step.target = tree
		skipped := entry.Method == "skip"
		if !skipped {
			tip = entry.Commit
			tree = h.git("rev-parse", entry.Commit+"^{tree}")
			step.task.snapshot().landedAs = tip
			h.noteShared(step, tree)
		}
		end = judge(step, tree)
		if skipped && end == endLanded {
			end = endSkipped
		}
		h.total.add(end)
	}
	require.Equal(h.t, tip, h.git("rev-parse", "main"), "main is not where the report says")
	return end
}

// followHint takes one of the two ways on that a refusal for undone work offers.
func (h *history) followHint(step landingStep, flags []string) {
	flag := "--only-new"
	start := step.start
	end := endOnlyNew
	if h.chance(50) {
		flag = "--again"
		start = step.task.baseTree
		end = endAgain
	}
	want := h.oracle.merge(mergeOf{start: start, work: step.work, target: step.target})
	steps := []landingStep{step}
	got := h.runLand(steps, append(slices.Clone(flags), flag))
	require.Equal(h.t, want.clean(), got.ok, "%s must succeed if git's merge is clean, and only then:\n%s", flag, got.stderr)
	if !got.ok {
		h.total.add(endConflict)
		return
	}
	h.judgeSuccess(steps, got, func(_ landingStep, result string) ending {
		h.requireTree(want.tree, result)
		return end
	})
}
