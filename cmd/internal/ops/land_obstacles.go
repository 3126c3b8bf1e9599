package ops

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/git/merge"
	"github.com/git-deckent/git-deckent/internal/obstacle"
	"github.com/git-deckent/git-deckent/state"
)

// LandObstacle is one reason why work cannot land, with its remedies.
type LandObstacle = obstacle.Obstacle

// obstaclesIn takes the error of a landing apart.
func (c *Caller) obstaclesIn(err error) []LandObstacle {
	if list, ok := errors.AsType[obstacle.List](err); ok {
		return list
	}
	remedies, _ := errors.AsType[obstacle.Remedies](err)
	return []LandObstacle{{What: c.maskText(err.Error()), Hint: failureOf(err).Hint, Remedies: remedies}}
}

// foreseeObstacles has the first obstacle of each task that has one, and offers to land the others.
func (c *Caller) foreseeObstacles(ctx context.Context, tasks []*Task) (obstacles []LandObstacle) {
	shown := idsOf(tasks)
	var blocked, rest []state.TaskID
	for _, task := range tasks {
		refusal := whyNothingToLand(task.facts)
		if refusal == nil {
			refusal = c.whyRefused(ctx, task.facts, shown)
		}
		if refusal != nil {
			obstacles = append(obstacles, obstacle.Of(refusal))
			blocked = append(blocked, task.ID)
		}
	}
	isBlocked := func(id state.TaskID) bool { return slices.Contains(blocked, id) }
	for _, task := range tasks {
		if !isBlocked(task.ID) && !slices.ContainsFunc(task.facts.landsWith, isBlocked) {
			rest = append(rest, task.ID)
		}
	}
	if len(blocked) > 0 && len(rest) > 0 {
		last := &obstacles[len(obstacles)-1]
		last.Remedies = append(last.Remedies, obstacle.LandRest.For(rest...))
	}
	return obstacles
}

// whyNothingToLand is for a task without finished work of its own, which no way of landing fixes.
func whyNothingToLand(task taskFacts) *state.Refusal {
	switch {
	case task.State == state.Cleaned, task.State == state.CleanupFailed:
		return state.Refuse("task %s has been cleaned", task.ID).WithHint("bring it back with 'git deckent restore %s'", task.ID)
	case !task.State.Finished():
		return state.Refuse("task %s has not finished", task.ID)
	case task.Here:
		return state.Refuse("task %s worked in your own checkout, so its work is there already", task.ID).WithHint("commit it with 'git commit'")
	case task.Broken != "":
		return state.Refuse("%v", task.Broken)
	case task.Size.Files == 0 && !task.unresolved:
		return state.Refuse("task %s has changed nothing", task.ID)
	}
	return nil
}

// whyRefused is nil if the task is not known to be refused in a landing of the shown ones.
func (c *Caller) whyRefused(ctx context.Context, task taskFacts, shown []state.TaskID) *state.Refusal {
	missing := slices.DeleteFunc(slices.Clone(task.landsWith), func(id state.TaskID) bool { return slices.Contains(shown, id) })
	switch {
	case task.unresolved:
		return c.refuseUnresolved(ctx, task)
	case restsOnBranch(task) && !task.conflicts && !task.lostTarget:
		return state.Refuse("task %s is published on %s, and has not landed on %s", task.ID, task.branch, task.Target)
	case task.lostTarget:
		return refuseLostTarget(task)
	case task.conflicts && task.Lineage.Stacking == nil: // or its work from before it was stacked may land, which only a plan can tell
		return obstacle.Offer(c.refuseConflict(ctx, task), obstacle.UpdateResolve.For(task.ID))
	case task.undone:
		refusal := state.Refuse("task %s has landed before, and %s has since undone a part of it", task.ID, task.Target)
		return obstacle.Offer(refusal, obstacle.LandOnlyNew.For(), obstacle.LandAgain.For())
	case len(missing) > 0:
		refusal := state.Refuse("task %s is built on %s, which has not landed", task.ID, joinIDs(missing, ", "))
		return obstacle.Offer(refusal, obstacle.Review.For(missing[0])).
			WithHint("land that first, or both at once with 'git deckent land %s %s'", joinIDs(missing, " "), task.ID)
	case task.heldBack && len(task.landsWith) == 0:
		return state.Refuse("task %s started from uncommitted changes of yours, which are not on %s", task.ID, task.Target).WithHint("commit those first")
	case !isFitToLand(task.View):
		return obstacle.Offer(state.Refuse("task %s has failed: %s", task.ID, strings.Join(task.Reasons(), "; ")), obstacle.LandForced.For())
	case isPublished(task):
		return refuseNewerWork(task)
	case task.needsBranch:
		return refuseTarget(task)
	}
	return nil
}

// refuseNewerWork leads to the branch that has the task's earlier work. Only a terminal can push that.
func refuseNewerWork(task taskFacts) *state.Refusal {
	refusal := state.Refuse("task %s has newer work than its branch %s", task.ID, task.branch)
	if task.PullRequest != nil {
		push := stepToPush(task)
		return refusal.WithHint("%v with '%s'", push.Why, push.Command)
	}
	onBranch := obstacle.LandOnBranch.For()
	if !task.isOld {
		onBranch.Target = task.branch
	}
	return obstacle.Offer(refusal, onBranch)
}

// refuseTarget is for a task that cannot be put on its target from here.
func refuseTarget(task taskFacts) *state.Refusal {
	refusal := state.Refuse("as %s stands, task %s can land only on a branch of its own", task.Target, task.ID)
	if task.onPublished != "" {
		refusal = state.Refuse("task %s is built on %s, which is published and has not landed", task.ID, task.onPublished)
	}
	if task.wantsPull {
		refusal = refusal.WithHint("open a pull request with 'git deckent pr %s'", task.ID)
	}
	return obstacle.Offer(refusal, obstacle.LandOnBranch.For())
}

func refuseLostTarget(task taskFacts) *state.Refusal {
	refusal := state.Refuse("the target of task %s, the branch %s, is gone", task.ID, task.Target)
	if task.newTarget == "" {
		return refusal.WithHint("switch to the branch on which it is to land")
	}
	move := obstacle.Retarget.For(task.ID)
	move.Target = task.newTarget
	return obstacle.Offer(refusal, move)
}

// refuseConflict names the files if it can. The merges that find them are cached.
func (c *Caller) refuseConflict(ctx context.Context, task taskFacts) *state.Refusal {
	conflicts, _ := Conflicts(ctx, c)
	for _, conflict := range conflicts {
		if conflict.A == task.ID && conflict.WithTarget {
			return state.Refuse("task %s conflicts with %s in %s", task.ID, task.Target, strings.Join(conflict.Paths, ", "))
		}
	}
	return state.Refuse("task %s conflicts with %s", task.ID, task.Target)
}

// refuseUnresolved offers both sides of each open conflict that has no markers.
func (c *Caller) refuseUnresolved(ctx context.Context, task taskFacts) *state.Refusal {
	paths := c.openConflicts(ctx, task.Task)
	var remedies []obstacle.Remedy
	for _, choice := range task.Lineage.Choices {
		if !slices.ContainsFunc(paths, func(path string) bool { return merge.OwnPath(path) == choice.Path }) {
			continue
		}
		for _, side := range []obstacle.Action{obstacle.KeepTask, obstacle.KeepTarget} {
			remedies = append(remedies, obstacle.Remedy{Action: side, Tasks: []state.TaskID{task.ID}, Path: choice.Path})
		}
	}
	refusal := state.Refuse("task %s still has unresolved conflicts in %s", task.ID, strings.Join(paths, ", "))
	if len(remedies) < 2*len(paths) {
		refusal = refusal.WithHint("resolve the markers in %s, or have its agent do that", task.Path)
	}
	return obstacle.Offer(refusal, append(remedies, wayBack(task.Task))...)
}
