package ops

import (
	"context"
	"slices"
	"sync"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// Task is a task as every front end shows it.
type Task struct {
	*runner.View
	// Standing is the one state that a person would say, and Why is a short reason for it.
	Standing Standing `json:"standing"`
	Why      string   `json:"why,omitempty"`
	// Needs says what the task waits for from the user, if anything.
	Needs NeedKind `json:"needs,omitempty"`
	// Actions lists what this caller can do to the task now.
	Actions []Action `json:"actions"`
	// Withheld says why an action that would apply is missing from Actions.
	Withheld []Withheld `json:"withheld,omitempty"`
	// Next has the commands that are worth typing, the most useful first.
	Next []Step `json:"next"`
	// Advice says what to do about a run that failed for a reason outside the work.
	Advice string `json:"advice,omitempty"`
	// CommitMessage is what a new commit of the task's work would say. It is empty if there is nothing to commit.
	CommitMessage string `json:"commitMessage,omitempty"`
	// AgentModel is the model that its agent runs on, if it has one that is known. Model is only what was asked for.
	AgentModel string `json:"agentModel,omitempty"`
	// Spent adds up what its runs and its reviewers consumed.
	Spent state.Usage `json:"spent,omitzero"`
	// WhyNoChecks explains a verdict for which no check ran.
	WhyNoChecks string `json:"whyNoChecks,omitempty"`
	// Remains is set once it is cleaned.
	Remains *Remains `json:"remains,omitempty"`

	facts taskFacts
}

// Can reports whether the action applies.
func (t *Task) Can(action Action) bool { return slices.Contains(t.Actions, action) }

// ProposesMessage reports whether CommitMessage is the worker's proposal.
func (t *Task) ProposesMessage() bool { return runner.ProposesMessage(t.Task) }

// finding is what is known of a task from its record and, if it was asked, from git.
type finding struct {
	*runner.View
	askedGit bool
	publishing
	// onPublished is a published task that it is built on, if any.
	onPublished state.TaskID
	// hasRemote is true if its target is a remote's branch, or follows one.
	hasRemote bool
	// wantsPull is true if it is to reach its target by a pull request: that is a remote's branch, it is for an issue, or it is built on a task that has one.
	wantsPull bool
	// landsWith lists the tasks that it is built on, and that have yet to land.
	landsWith []state.TaskID
	// heldBack is true if something that it is built on cannot land.
	heldBack bool
	// unresolved is true while a conflict from an update is open.
	unresolved bool
	// lostTarget is true if its target branch is gone, and newTarget is then the branch that the user is on, if any.
	lostTarget bool
	newTarget  string
	// needsBranch is true if it can land only on a branch of its own, as things stand.
	needsBranch bool
	// lostFolder is true if it is broken because its worktree was deleted.
	lostFolder bool
	// lostWork is true if it is cleaned, and git no longer has the work that was saved.
	lostWork bool
	// conflicts is true if it is known to conflict with its target.
	conflicts bool
	// undone is true if its target has taken out some of what had landed of it.
	undone bool
	// outranked is true if a rival ranks higher, has landed or is still at work.
	outranked bool
}

// taskFacts is all that a task's standing, actions and steps are worked out from.
type taskFacts struct {
	finding
	// retried is true once another task tries the same brief again.
	retried bool
	// blockedBy lists the dependencies that have not passed.
	blockedBy []state.TaskID
	// failedBlocker is the first of those that has failed or was stopped.
	failedBlocker state.TaskID
	// untrusted is true until the user accepts the project's commands.
	untrusted bool
	// insideRun is true if the caller is a worker, and within if it stands in the task's worktree.
	insideRun, within bool
	// agentModel is what the settings of its home make of the model that was asked for.
	agentModel string
}

// look describes tasks as they are now, which takes git.
func (c *Caller) look(ctx context.Context, tasks ...*state.Task) []*Task {
	return c.describe(c.markLostWork(ctx, c.examine(ctx, c.runner().Views(ctx, tasks...))))
}

// lookAtResult describes the task that a change returned.
func (c *Caller) lookAtResult(ctx context.Context, task *state.Task, err error) (*Task, error) {
	if err != nil {
		return nil, err
	}
	return c.look(ctx, task)[0], nil
}

// recorded describes tasks from their records alone.
func (c *Caller) recorded(tasks ...*state.Task) []*Task {
	findings := make([]finding, len(tasks))
	for i, task := range tasks {
		findings[i] = finding{View: runner.Recorded(task)}
	}
	return c.describe(findings)
}

// describe adds to the findings what the store and the caller say. It starts no git.
func (c *Caller) describe(findings []finding) []*Task {
	r := c.runner()
	insideRun := c.insideRun()
	retried := sync.OnceValue(c.retriedTasks)
	branches := c.readBranches()
	homes := map[string]homeFacts{}
	tasks := make([]*Task, len(findings))
	for i, found := range findings {
		home, known := homes[found.Home]
		if !known {
			home = c.readHome(found.Home)
			homes[found.Home] = home
		}
		if !found.askedGit {
			found.publishing = branches.recorded(found.Task)
		}
		if c.role == MCP || insideRun {
			found.View = withoutUnsent(found.View)
		}
		facts := taskFacts{finding: found, untrusted: home.untrusted, insideRun: insideRun, within: found.ID == r.Within}
		if found.State.Waiting() {
			facts.blockedBy, facts.failedBlocker = c.blockersOf(found.Task)
		}
		if found.Status == state.StatusNoGo {
			facts.retried = retried()[found.ID]
		}
		facts.agentModel = runner.ModelOf(home.settings, found.Task)
		tasks[i] = c.taskFrom(facts)
	}
	return tasks
}

func (c *Caller) taskFrom(facts taskFacts) *Task {
	task := &Task{View: facts.View, Actions: []Action{}, Next: state.OrEmpty(stepsFor(facts)), facts: facts}
	task.Standing, task.Why = standingOf(facts)
	task.Needs = needOf(facts, task.Standing)
	task.AgentModel = facts.agentModel
	task.Spent = facts.Usage()
	task.WhyNoChecks = whyNoChecks(facts)
	task.Remains = c.remainsOf(facts)
	if facts.State != state.Cleaned && facts.State != state.Done && !facts.State.Active() {
		task.Advice = runner.Remedy(facts.Task).String()
	}
	if facts.Size.Files > 0 && !facts.Landed && !facts.Here && facts.State != state.Cleaned {
		task.CommitMessage = runner.CommitMessage(facts.Task)
	}
	for _, action := range actionsFor(facts) {
		if c.may(action) && (action != ActionReply || c.checkMayReply(facts.Task) == nil) {
			task.Actions = append(task.Actions, action)
		}
	}
	task.Withheld = c.withheldFromTask(task)
	return task
}

// homeFacts is what holds for all the tasks that were made in one checkout.
type homeFacts struct {
	settings  *config.Config
	untrusted bool
}

// readHome finds no fault in doubt: the operation itself will say what is wrong with the settings.
func (c *Caller) readHome(home string) homeFacts {
	settings, err := config.Load(home)
	if err != nil {
		return homeFacts{settings: config.Default()}
	}
	trust, err := settings.Trust(home, c.runner().Repo.CommonDir)
	return homeFacts{settings: settings, untrusted: err == nil && !trust.Accepted}
}

func (c *Caller) isUntrusted(home string) bool { return c.readHome(home).untrusted }

func (c *Caller) retriedTasks() map[state.TaskID]bool {
	retried := map[state.TaskID]bool{}
	tasks, _ := c.runner().Store.LiveTasks() // a damaged record is reported by whatever lists it
	for _, task := range tasks {
		retried[task.RetryOf] = true
	}
	return retried
}

// blockersOf reads the dependencies anew, since the record's own list is as of the last try to start.
func (c *Caller) blockersOf(task *state.Task) (blockers []state.TaskID, firstFailed state.TaskID) {
	if task.Path != "" || task.RetryOf != "" && task.Onto != "" {
		return nil, "" // it has their work already
	}
	for _, id := range task.Dependencies {
		dependency, err := c.runner().Store.Task(id)
		if err == nil && dependency.Passed() {
			continue
		}
		blockers = append(blockers, id)
		if firstFailed == "" && err == nil && dependency.Status == state.StatusNoGo {
			firstFailed = id
		}
	}
	return blockers, firstFailed
}
