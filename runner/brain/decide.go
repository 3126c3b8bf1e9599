package brain

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

const (
	// maxLostRuns keeps a task that takes its supervisor or its container down from doing so for ever.
	maxLostRuns = 3
	// After maxWaits runs in a row without a model, the sprint pauses.
	maxWaits    = 12
	firstWait   = 5 * time.Second
	longestWait = 15 * time.Minute
)

// move is what a sprint does next about a task.
type move string

const (
	leave  move = "leave"  // it has passed, or is given up
	watch  move = "watch"  // it is running
	spawn  move = "spawn"  // its first run
	resume move = "resume" // the same attempt again
	fix    move = "fix"    // the next attempt
)

// nextMove decides from a task's record alone, so that no restart resets a
// count. Runs that ended before since were not seen by this process.
func nextMove(task *state.Task, settings *config.Config, since time.Time) move {
	last := task.LastRun()
	switch {
	case task.State.Active():
		return watch
	case task.Final, last == nil && task.AssignedWorker != "": // claimed by a worker that is not ours
		return leave
	case task.AwaitsResolver():
		return fix
	case task.State.Waiting() && last == nil:
		return spawn
	case task.State == state.Paused, lackedContainer(task), lackedCredentials(task) && last.EndedAt.Before(since):
		return resume
	case last == nil, task.Status != state.StatusNoGo, !task.State.Finished(), task.State == state.Cancelled, task.State == state.MergeReady:
		return leave
	}

	if failure := last.Failure; failure != nil {
		switch {
		case failure.Kind == state.FailureLost && countRuns(task, state.FailureLost) < maxLostRuns:
			return resume
		case failure.Kind == state.FailureStuck && last.Attempt <= settings.MaxFixRetries:
			return fix // even if it changed nothing, since it was stopped before it could
		case failure.Kind != state.FailureWorker && failure.Kind != state.FailureTimeout:
			return leave // no fix to the work would help
		}
	}
	if last.Attempt > settings.MaxFixRetries || lastFixChangedNothing(task) || awaitsReviewer(task) {
		return leave
	}
	return fix
}

// awaitsReviewer reports whether only blockers stand against the work, and no reviewer could say whether it has fixed them.
func awaitsReviewer(task *state.Task) bool {
	return task.Evidence != nil && task.Evidence.Opinion != nil && task.Evidence.Opinion.Problem != ""
}

// lastFixChangedNothing reports whether the last attempt left the same tree as the one before it.
func lastFixChangedNothing(task *state.Task) bool {
	last := task.LastRun()
	for _, run := range slices.Backward(task.Runs) {
		if run.Attempt < last.Attempt {
			return run.Tree == last.Tree
		}
	}
	return false
}

// mayRunAgain reports whether a new process of the sprint would have a run to
// start, such as a fix that the budget withheld.
func mayRunAgain(task state.Task, settings *config.Config) bool {
	undoGiveUp(&task)
	return !slices.Contains([]move{leave, watch}, nextMove(&task, settings, time.Now()))
}

// undoGiveUp lets a task run again after its sprint has given up on it. One that could not even
// be started, as on a full disk, waits to be started again.
func undoGiveUp(task *state.Task) {
	task.Final = false
	if neverStarted(task) {
		task.State = state.Todo
	}
}

func neverStarted(task *state.Task) bool {
	return task.State == state.Failed && len(task.Runs) == 0 && task.AssignedWorker == ""
}

func lackedCredentials(task *state.Task) bool {
	last := task.LastRun()
	return task.State == state.Failed && last != nil && last.Failure != nil && last.Failure.Kind == state.FailureAuth
}

func countRuns(task *state.Task, kind state.FailureKind) (count int) {
	for _, run := range task.Runs {
		if run.Failure != nil && run.Failure.Kind == kind {
			count++
		}
	}
	return count
}

// waitUntil returns when a paused task's agent is worth trying again: at the
// vendor's reset, or else after a wait that doubles each time.
func waitUntil(task *state.Task, since time.Time) (time.Time, error) {
	last := task.LastRun()
	if task.State != state.Paused || last == nil || last.Failure == nil {
		return time.Time{}, nil
	}
	waits := 0
	for _, run := range slices.Backward(task.Runs) {
		if run.Failure == nil || !run.Failure.External() || run.EndedAt.Before(since) {
			break
		}
		waits++
	}
	switch {
	case waits >= maxWaits:
		return time.Time{}, fmt.Errorf("%s has had no model %d times in a row: %s", last.Agent, waits, last.Failure.Message)
	case last.Failure.ResetsAt.After(last.EndedAt), waits == 0:
		return last.Failure.ResetsAt, nil
	}
	return last.EndedAt.Add(min(firstWait<<(waits-1), longestWait)), nil
}

// fixModel gives the last fix the next stronger tier, as far as the mode uses
// that tier at all. It is empty for the task's own model.
func fixModel(task *state.Task, settings *config.Config) string {
	tiers := []string{"haiku", "sonnet", "opus"}
	mode := settings.Active()
	own := slices.Index(tiers, task.Model)
	strongest := max(slices.Index(tiers, mode.BrainModel), slices.Index(tiers, mode.DefaultModel))
	if task.LastRun().Attempt < settings.MaxFixRetries || own < 0 || own >= strongest ||
		!runner.ModelMatters(settings, task.Brief, task.Model, tiers[own+1]) {
		return ""
	}
	return tiers[own+1]
}

// byUrgency orders tasks by priority, then by the longest chain that waits for them.
func byUrgency(ready, all []*state.Task) {
	lengths := map[state.TaskID]int{}
	var chain func(state.TaskID) int
	chain = func(id state.TaskID) int {
		if lengths[id] == 0 {
			lengths[id] = 1
			for _, task := range all {
				if slices.Contains(task.Dependencies, id) || slices.Contains(task.StackedOn, id) {
					lengths[id] = max(lengths[id], chain(task.ID)+1)
				}
			}
		}
		return lengths[id]
	}
	ranks := []state.Priority{state.PriorityCritical, state.PriorityHigh, state.PriorityNormal, state.PriorityLow}
	slices.SortStableFunc(ready, func(a, b *state.Task) int {
		return cmp.Or(slices.Index(ranks, a.Priority)-slices.Index(ranks, b.Priority), chain(b.ID)-chain(a.ID))
	})
}
