package ops

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// examine adds to the views what git knows of whether each task could land.
// It is a forecast for what to offer. The landing itself checks all again.
func (c *Caller) examine(ctx context.Context, views []*runner.View) []finding {
	known := map[state.TaskID]*runner.View{}
	for _, view := range views {
		known[view.ID] = view
	}
	lostTargets := map[string]bool{}
	findings := make([]finding, len(views))
	for i, view := range views {
		findings[i] = finding{View: view, askedGit: true, lostFolder: view.Broken != "" && isMissing(view.Path)}
		if view.State.Finished() && view.Broken == "" && !view.Landed {
			c.examineTarget(ctx, &findings[i], lostTargets)
			findings[i].unresolved = c.hasOpenConflict(ctx, view.Task)
			c.examineInherited(ctx, &findings[i], view.Task, known)
		}
	}
	return findings
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// examineTarget asks git once for each target, and keeps the answers in lost.
func (c *Caller) examineTarget(ctx context.Context, found *finding, lost map[string]bool) {
	if found.Here || found.Size.Files == 0 {
		return // it has nothing to land
	}
	repo := c.runner().Repo
	if _, asked := lost[found.Target]; !asked {
		branch, err := repo.FindBranch(ctx, found.Target)
		lost[found.Target] = err == nil && branch.ID == ""
	}
	found.lostTarget = lost[found.Target]
	if !found.lostTarget {
		return
	}
	if home, err := repo.CheckoutAt(c.runner().Home); err == nil {
		found.newTarget, _ = home.Branch(ctx) // without a branch there is none to suggest
	}
}

func (c *Caller) hasOpenConflict(ctx context.Context, task *state.Task) bool {
	if len(task.Lineage.Conflicted) == 0 {
		return false
	}
	reviewer := c.runner().Reviewer
	look, err := reviewer.Look(ctx, task)
	if err != nil {
		return false
	}
	paths, _ := reviewer.Unresolved(ctx, look)
	return len(paths) > 0
}

// examineInherited notes what must land with the task, or before it.
func (c *Caller) examineInherited(ctx context.Context, found *finding, task *state.Task, known map[state.TaskID]*runner.View) {
	r := c.runner()
	for _, work := range task.Lineage.Inherited {
		if work.Task == "" { // the user's own uncommitted changes
			found.heldBack = found.heldBack || !c.hasReachedTarget(ctx, task, work)
			continue
		}
		if known[work.Task] == nil {
			record, err := r.Store.Task(work.Task)
			if err != nil {
				continue
			}
			known[work.Task] = r.View(ctx, record)
		}
		parent := known[work.Task]
		if parent.Landed || parent.Size.Files == 0 || slices.Contains(found.landsWith, parent.ID) || c.hasReachedTarget(ctx, task, work) {
			continue
		}
		found.landsWith = append(found.landsWith, parent.ID)
		found.heldBack = found.heldBack || !isFitToLand(parent)
		c.examineInherited(ctx, found, parent.Task, known)
	}
}

func (c *Caller) hasReachedTarget(ctx context.Context, task *state.Task, work state.Work) bool {
	reviewer := c.runner().Reviewer
	tips, err := reviewer.TargetTips(ctx, task.Target)
	if err != nil {
		return false
	}
	reached, err := reviewer.LandedOn(ctx, work, tips...)
	return reached && err == nil
}

// withConflicts describes the tasks again if one that was to land conflicts with
// its target. Asking costs a merge for each, so only the summaries do it.
func (c *Caller) withConflicts(ctx context.Context, tasks []*Task) []*Task {
	if !slices.ContainsFunc(tasks, func(task *Task) bool { return canLand(task.facts) }) {
		return tasks
	}
	conflicts, _ := c.runner().Conflicts(ctx) // without a forecast, the landing will say
	return c.markConflicts(tasks, conflicts)
}

func (c *Caller) markConflicts(tasks []*Task, conflicts []Conflict) []*Task {
	conflicting := map[state.TaskID]bool{}
	for _, conflict := range conflicts {
		if conflict.WithTarget && !conflict.WithUpstream {
			conflicting[conflict.A] = true
		}
	}
	marked := make([]*Task, len(tasks))
	for i, task := range tasks {
		facts := task.facts
		facts.conflicts = conflicting[task.ID]
		facts.heldBack = facts.heldBack || slices.ContainsFunc(facts.landsWith, func(id state.TaskID) bool { return conflicting[id] })
		marked[i] = c.taskFrom(facts)
	}
	return marked
}
