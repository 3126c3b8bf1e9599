package ops

import (
	"context"
	"time"

	"github.com/git-deckent/git-deckent/state"
)

// LandOutcome is how a landing or a resolving has ended. It is kept for a screen that was closed meanwhile.
type LandOutcome struct {
	Doing   Doing     `json:"doing"`
	EndedAt time.Time `json:"endedAt"`
	// Tasks are as they were when it ended.
	Tasks   []ShownTask `json:"tasks"`
	Options LandChoices `json:"options"`
	// Landing has the checks, also if they failed.
	Landing  *Landing  `json:"landing,omitempty"`
	Resolved *Resolved `json:"resolved,omitempty"`
	// ResolutionFiles has the files that each of the resolutions has changed, in their order.
	ResolutionFiles [][]FileChange `json:"resolutionFiles,omitempty"`
	Warnings        []string       `json:"warnings,omitempty"`
	Obstacles       []LandObstacle `json:"obstacles,omitempty"`
}

// LandTrees lands the tasks, if each still has the tree that was shown. With the ID of
// a [LandPlan], it also refuses if the branch, a commit or a message is not as in that plan.
func LandTrees(ctx context.Context, c *Caller, request LandRequest, planID string) (*Landing, error) {
	tasks, err := c.findToLand(ctx, request)
	if err != nil {
		return nil, err
	}
	plan, err := c.planLanding(ctx, request, tasks)
	if err != nil {
		return nil, err
	}
	if planID != "" && planID != plan.ID {
		return nil, state.Refuse("nothing has landed: the work or %s has changed since it was shown", plan.Landing.Branch).WithHint("look at it again")
	}

	options := request.options()
	options.Shown = plan.Landing
	outcome := &LandOutcome{Doing: DoingLand, Options: request.LandChoices}
	err = c.withOutcome(ctx, outcome, tasks, func(c *Caller) (err error) {
		outcome.Landing, err = c.runner().Land(ctx, namesOf(idsOfRecords(tasks)), options)
		return err
	})
	if planID == "" { // a plan has told of these
		c.pass(outcome.Warnings)
	}
	return outcome.Landing, err
}

// withOutcome is withProgress, and keeps the outcome from before the work shows as ended.
func (c *Caller) withOutcome(ctx context.Context, outcome *LandOutcome, tasks []*state.Task, work func(*Caller) error) error {
	return c.withProgress(ctx, outcome.Doing, func(c *Caller) error {
		c.progressOf(outcome.Doing).setTasks(namesOf(idsOfRecords(tasks)))
		c.readings().outcome.Store(nil)
		err := work(c)
		if err != nil {
			outcome.Obstacles = c.obstaclesIn(err)
		}
		outcome.Warnings = c.TakeNotices()
		outcome.Tasks = c.treesOf(ctx, tasks)
		outcome.EndedAt = time.Now().UTC()
		c.readings().outcome.Store(outcome)
		return err
	})
}

// treesOf leaves out a task that cannot be read.
func (c *Caller) treesOf(ctx context.Context, tasks []*state.Task) []ShownTask {
	r := c.runner()
	trees := []ShownTask{}
	for _, old := range tasks {
		task, err := r.Store.Task(old.ID)
		if err != nil {
			continue
		}
		if look, err := r.Reviewer.Look(ctx, task); err == nil {
			trees = append(trees, ShownTask{ID: string(task.ID), Tree: look.Tree})
		}
	}
	return trees
}

// pass gives the caller the warnings of another as notices.
func (c *Caller) pass(warnings []string) {
	for _, warning := range warnings {
		c.runner().Notice(state.Say("%v", warning))
	}
}

// UndoShownLanding takes the last landing back, if that is the one which took the branch to the commit.
func UndoShownLanding(ctx context.Context, c *Caller, branch, commit string) (*Landing, error) {
	r, err := c.open(ctx, accessTo[ActionLand])
	if err != nil {
		return nil, err
	}
	if branch == "" || !isObjectID(commit) {
		return nil, invalid("name the landing by its branch, and by the whole ID of the commit in which it ended")
	}
	undone, err := r.UndoShownLanding(ctx, branch, commit)
	if err == nil {
		c.readings().outcome.Store(nil)
	}
	return undone, err
}
