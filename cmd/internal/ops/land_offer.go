package ops

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/internal/obstacle"
	"github.com/git-deckent/git-deckent/state"
)

// LandOffer is what a screen that shows some tasks can offer about landing them.
type LandOffer struct {
	// CanLand is true if no obstacle is known, and there is work to land on Target.
	CanLand bool   `json:"canLand"`
	Target  string `json:"target,omitempty"`
	// Landed is true if all of the tasks have landed.
	Landed bool `json:"landed,omitempty"`
	// Published is true if each of the others has all of its work on a branch of its own.
	Published bool           `json:"published,omitempty"`
	Obstacles []LandObstacle `json:"obstacles,omitempty"`
	// Updates has what can be done to a single task, although nothing is in its way.
	Updates obstacle.Remedies `json:"updates,omitempty"`
	// Withheld says why this caller can neither land nor use a remedy.
	Withheld *Failure `json:"withheld,omitempty"`
	// Running is set while this process lands or resolves any tasks, and Outcome once it has.
	Running Doing        `json:"running,omitempty"`
	Outcome *LandOutcome `json:"outcome,omitempty"`
	Last    *LastLanding `json:"last,omitempty"`
}

// LastLanding is the landing that an undo would take back.
type LastLanding struct {
	Branch string `json:"branch"`
	// Before is empty if the landing made the branch.
	Before string `json:"before"`
	After  string `json:"after"`
	// Published is true if the branch is not the target of its tasks.
	Published bool `json:"published,omitempty"`
	// Pull is the command that pushes such a branch, until it has been pushed.
	Pull  *Step          `json:"pull,omitempty"`
	Tasks []state.TaskID `json:"tasks"`
	At    time.Time      `json:"at"`
}

// OfferLanding is a forecast from what a list of the tasks knows, so it takes no lock and runs no check or hook. There may be no tasks.
func OfferLanding(ctx context.Context, c *Caller, names []string) (*LandOffer, error) {
	if len(names) > maxShownTasks {
		return nil, invalid("name from 1 to %d tasks", maxShownTasks)
	}
	r, ids, err := c.findAll(ctx, readers, names)
	if err != nil {
		return nil, err
	}
	// Work that ends meanwhile then still shows as running, and the screen asks again.
	offer := &LandOffer{Running: c.runningLanding(), Outcome: c.readings().outcome.Load(), Withheld: c.withheldFromLanding()}
	offer.Last, err = c.lastLanding(ctx)
	if err != nil || offer.Running != "" {
		return offer, err
	}
	records, err := r.Store.Tasks(ids)
	if err != nil || len(records) == 0 {
		return offer, err
	}

	tasks := slices.DeleteFunc(c.look(ctx, records...), func(task *Task) bool { return hasLanded(task.facts) && !task.facts.undone })
	offer.Target = records[0].Target
	offer.Landed = len(tasks) == 0
	offer.Published = !offer.Landed && !slices.ContainsFunc(tasks, func(task *Task) bool { return !restsOnBranch(task.facts) })
	offer.Obstacles = c.foreseeObstacles(ctx, tasks)
	offer.CanLand = !offer.Landed && len(offer.Obstacles) == 0 && offer.Withheld == nil
	if len(records) == 1 && !offer.Landed {
		offer.Updates = c.updatesFor(ctx, tasks[0].facts)
	}
	return offer, nil
}

func (c *Caller) runningLanding() Doing {
	for _, doing := range []Doing{DoingLand, DoingResolve} {
		if c.progressOf(doing).read().Running {
			return doing
		}
	}
	return ""
}

func (c *Caller) withheldFromLanding() *Failure {
	r := c.runner()
	err := cmp.Or(r.OutsideRun("land"), accessTo[ActionLand].check(c.role))
	if err == nil && c.isUntrusted(r.Home) {
		err = errUntrusted
	}
	if err == nil {
		return nil
	}
	return new(failureOf(err))
}

// lastLanding is nil if there is none, or if its branch has moved on.
func (c *Caller) lastLanding(ctx context.Context) (*LastLanding, error) {
	r := c.runner()
	landings, err := r.Store.Landings()
	if err != nil || len(landings) == 0 {
		return nil, err
	}
	last := landings[len(landings)-1]
	now, err := r.Repo.FirstRef(ctx, "refs/heads/"+last.Branch)
	if err != nil || last.Doing != "" || now.ID != last.After {
		return nil, err
	}
	described := &LastLanding{Branch: last.Branch, Before: last.Before, After: last.After, At: last.At}
	var toPush []*state.Task
	for _, part := range last.Tasks {
		described.Tasks = append(described.Tasks, part.Task)
		task, err := r.Store.Task(part.Task)
		if err != nil || task.Target == last.Branch {
			continue
		}
		described.Published = true
		if task.PullRequest == nil || task.PullRequest.Commit != last.After {
			toPush = append(toPush, task)
		}
	}
	if len(toPush) > 0 && c.targetOf(ctx, toPush[0]).hasRemote {
		described.Pull = new(step("pr "+joinIDs(idsOfRecords(toPush), " "), say("push it, and open or update its pull request")))
	}
	return described, nil
}

// updatesFor offers to bring in what is new beneath a task, and to take the last such update back.
func (c *Caller) updatesFor(ctx context.Context, task taskFacts) (updates obstacle.Remedies) {
	if !task.State.Finished() || !hasWorktree(task.View) || task.Here || task.unresolved {
		return nil
	}
	isRefused := task.conflicts || task.undone || task.lostTarget
	if !isRefused && (len(task.StaleOn) > 0 || c.isBehindTarget(ctx, task.Task)) {
		updates = append(updates, obstacle.Update.For(task.ID))
	}
	if task.Lineage.Update != nil {
		updates = append(updates, wayBack(task.Task))
	}
	return updates
}

// wayBack names what an undo of the task's last update would do.
func wayBack(task *state.Task) obstacle.Remedy {
	if last := task.Lineage.Update; last != nil && last.IsUndo {
		return obstacle.RedoUpdate.For(task.ID)
	}
	return obstacle.UndoUpdate.For(task.ID)
}

func (c *Caller) isBehindTarget(ctx context.Context, task *state.Task) bool {
	r := c.runner()
	tips, err := r.Reviewer.TargetTips(ctx, task.Target)
	if err != nil || len(tips) == 0 {
		return false
	}
	contained, err := r.Repo.IsAncestor(ctx, tips[0], cmp.Or(task.Lineage.Base, task.Baseline))
	return err == nil && !contained
}
