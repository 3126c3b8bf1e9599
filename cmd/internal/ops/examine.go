package ops

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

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
	targets := map[string]*target{}
	branches := c.readBranches()
	findings := make([]finding, len(views))
	var forecasts errgroup.Group
	forecasts.SetLimit(2 * runtime.NumCPU())
	for i, view := range views {
		found := &findings[i]
		*found = finding{View: view, askedGit: true, lostFolder: view.Broken != "" && isMissing(view.Path)}
		found.publishing = branches.examined(ctx, view)
		if !view.State.Finished() || view.Broken != "" {
			continue
		}
		if !view.Landed {
			found.unresolved = len(c.openConflicts(ctx, view.Task)) > 0
			c.examineInherited(ctx, found, view.Task, known, branches)
		}
		if view.Here || view.Size.Files == 0 {
			continue // it has nothing to land
		}
		if targets[view.Target] == nil {
			targets[view.Target] = c.targetOf(ctx, view.Task)
		}
		onto := targets[view.Target]
		forecasts.Go(func() error {
			c.forecast(ctx, found, onto)
			return nil
		})
	}
	_ = forecasts.Wait()
	c.examineRivals(ctx, findings, known)
	return findings
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// openConflicts lists the files in which a conflict from an update is still open.
func (c *Caller) openConflicts(ctx context.Context, task *state.Task) []string {
	if len(task.Lineage.Conflicted) == 0 {
		return nil
	}
	reviewer := c.runner().Reviewer
	look, err := reviewer.Look(ctx, task)
	if err != nil {
		return nil
	}
	paths, _ := reviewer.Unresolved(ctx, look)
	return paths
}

// examineInherited notes what must land with the task, or before it.
func (c *Caller) examineInherited(ctx context.Context, found *finding, task *state.Task, known map[state.TaskID]*runner.View, branches *branchReader) {
	r := c.runner()
	for _, work := range task.Lineage.Needed() {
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
		if branches.examined(ctx, parent).holds(parent.Task) {
			found.onPublished = parent.ID
			found.wantsPull = found.wantsPull || parent.PullRequest != nil
			continue
		}
		found.landsWith = append(found.landsWith, parent.ID)
		found.heldBack = found.heldBack || !isFitToLand(parent)
		c.examineInherited(ctx, found, parent.Task, known, branches)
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
		facts.conflicts = facts.conflicts || conflicting[task.ID]
		facts.heldBack = facts.heldBack || slices.ContainsFunc(facts.landsWith, func(id state.TaskID) bool { return conflicting[id] })
		marked[i] = c.taskFrom(facts)
	}
	return marked
}
