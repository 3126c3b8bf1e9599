//go:build unix

package main

import (
	"fmt"
	"slices"
	"strconv"
)

func oneOf[T any](h *history, choices ...T) T { return choices[h.random.IntN(len(choices))] }

func (h *history) chance(percent int) bool { return h.random.IntN(100) < percent }

// play draws a few rounds of work, each of which ends in a landing.
func (h *history) play() {
	// Most rounds stay with one task, since the hard cases need it to have a past.
	task := h.tasks[0]
	for range 4 {
		if h.chance(20) {
			task = oneOf(h, h.tasks...)
		}
		for range oneOf(h, 0, 1, 1, 1, 2, 2, 3) {
			h.taskWorks(task)
		}
		for range oneOf(h, 0, 1, 1, 2) {
			h.userWorks(task)
		}
		if h.chance(12) {
			h.copyAndRework(task)
		}
		if h.chance(8) {
			h.taskMergesMain(task)
		}
		if len(task.edits) == 0 || h.chance(40) {
			h.taskWorks(task)
		}
		// A conflict tends to stay, and seeing it again would teach nothing.
		if h.land(h.drawCompany(task), h.chance(25)) == endConflict {
			task = h.tasks[(slices.Index(h.tasks, task)+1)%len(h.tasks)]
		}
	}
}

// drawCompany returns the tasks that land together with this one, oldest first.
func (h *history) drawCompany(task *taskRecord) (named []*taskRecord) {
	for _, other := range h.tasks {
		if other == task {
			named = append(named, task)
		} else if h.chance(10) {
			h.taskWorks(other)
			named = append(named, other)
		}
	}
	return named
}

// subject is new each time, lest two equal commits made in one second be the same commit.
func (h *history) subject() string { return fmt.Sprint("Step", len(h.journal)) }

func (h *history) taskWorks(task *taskRecord) {
	var edit string
	if len(task.edits) > 0 && h.chance(35) {
		edit = h.drawFollowUp(task)
	} else {
		edit = h.drawEdit()
	}
	task.edits = append(task.edits, edit)
	if h.chance(60) {
		h.do("(cd %s; %s; commit %s)", task.dir, edit, h.subject())
		h.noteCommit(task)
		return
	}
	h.do("(cd %s; %s%s)", task.dir, edit, oneOf(h, "", "", "; git add -A"))
}

// taskMergesMain moves the review's base to main's tip. That is newer than any
// landing so far, so the task's record starts afresh.
func (h *history) taskMergesMain(task *taskRecord) {
	h.do("(cd %s; commit %s)", task.dir, h.subject())
	h.noteCommit(task)
	before := task.snapshot().commit
	h.do("(cd %s; git merge -q -m %s main || give_up)", task.dir, h.subject())
	if after, _ := h.tip(task.Path); after == before {
		return
	}
	task.base, task.baseTree = h.tip(h.repo)
	task.forms = nil
	h.noteCommit(task)
}

// copyAndRework makes a conflict that land may get past, which chance alone seldom does:
// the user copies a commit, and then one side changes the same line again.
func (h *history) copyAndRework(task *taskRecord) {
	line := fmt.Sprint("change b ", oneOf(h, 5, 8, 11))
	task.edits = append(task.edits, line+" copied")
	h.do("(cd %s; %s copied; commit %s)", task.dir, line, h.subject())
	h.noteCommit(task)
	h.userTakes(task.Branch, oneOf(h, "pick", "squash"))
	if h.chance(50) {
		h.do("(cd %s; %s reworked)", task.dir, line)
	} else {
		h.do("%s reworked; commit %s", line, h.subject())
	}
}

// userWorks changes main, mostly in a way that bears on the task.
func (h *history) userWorks(task *taskRecord) {
	switch roll := h.random.IntN(100); {
	case roll < 40 && task.commitCount() > 0:
		h.userTakesCommit(task)
	case roll < 60:
		h.userReverts()
	case roll < 75 && len(task.edits) > 0:
		h.do("%s; commit %s", h.drawFollowUp(task), h.subject())
	default:
		h.do("%s; commit %s", h.drawEdit(), h.subject())
	}
}

func (h *history) userTakesCommit(task *taskRecord) {
	commit := fmt.Sprintf("%s~%d", task.Branch, h.random.IntN(task.commitCount()))
	h.userTakes(commit, oneOf(h, "pick", "pick", "squash", "squash", "merge"))
}

func (h *history) userTakes(commit, how string) {
	switch how {
	case "pick":
		// With -x the copy never has the same ID as the original.
		h.do("git cherry-pick -x -m 1 %s || give_up", commit)
	case "squash":
		h.do("git merge -q --squash %s && commit %s || give_up", commit, h.subject())
	case "merge":
		h.do("git merge -q %s -m %s %s || give_up", oneOf(h, "--ff", "--no-ff"), h.subject(), commit)
	}
}

func (h *history) userReverts() {
	count, _ := strconv.Atoi(h.git("rev-list", "--count", "--first-parent", "main"))
	// The first commit stays, or there would be no files left.
	if back := oneOf(h, 0, 0, 1, 2); back < count-1 {
		h.do("git revert -n -m 1 main~%d && commit %s || give_up", back, h.subject())
	} else {
		h.do("%s; commit %s", h.drawEdit(), h.subject())
	}
}
