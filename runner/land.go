package runner

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/internal/landed"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/land"
	"github.com/git-deckent/git-deckent/runner/internal/message"
	"github.com/git-deckent/git-deckent/state"
)

// LandOptions says how work is to land.
type LandOptions struct {
	// Squash makes one commit per task.
	Squash bool
	// Branch is a branch to land on: a new one, or one that an earlier landing made. A new one starts from the
	// branch that has the work on which the tasks are built, or else from the target, or from its
	// upstream where that is simply ahead.
	Branch string
	// Force lands a task that has not passed, and accepts the failure of those
	// checks that its verdict already shows failing.
	Force bool
	// DryRun works out the plan, and neither checks nor commits.
	DryRun bool
	// Message is that of each new commit, in place of the task's [CommitMessage] or git's merge subject.
	Message string
	// Edit opens git's editor, on this process's terminal, for the message of each new commit.
	Edit bool
	// Shown is a dry run's result. The landing is refused unless it would put the same
	// work, with the same commits and messages, on the same commit, and no worker has said more since.
	Shown *Landing
	// OnlyNew and Again are for a task that has landed before, where the target has
	// since undone some of that. The first leaves that part out, and the second brings it back.
	OnlyNew, Again bool
	// ForPull is set if Branch is to be pushed for a pull request. No message then mentions anyone or closes an issue.
	ForPull *PullLanding
}

// PullLanding is what a landing for a pull request can ask for besides.
type PullLanding struct {
	// Planned has the results of earlier dry runs, which a dry run takes to have happened.
	Planned []*Landing
	// Together puts every named task on the branch, even one that the others could be stacked on.
	Together bool
	// Vet, if set, gets the branch's new commit before the branch moves. Its error stops the landing.
	Vet func(ctx context.Context, tip string) error
}

// maxMessageBytes bounds a commit message.
const maxMessageBytes = 64 << 10

func (o LandOptions) request() land.Request {
	return land.Request{Squash: o.Squash, Force: o.Force, Branch: o.Branch, Message: o.Message, Edit: o.Edit, Repeat: land.Repeat{OnlyNew: o.OnlyNew, Again: o.Again}}
}

// Landing is what a landing did, or would do.
type Landing struct {
	DryRun bool   `json:"dryRun"`
	Branch string `json:"branch"`
	// Before and After are where the branch stood and stands, or empty where it
	// does not exist. Tree is what was checked.
	Before  string              `json:"before"`
	After   string              `json:"after"`
	Tree    string              `json:"tree,omitempty"`
	Tasks   []LandedTask        `json:"tasks"`
	Skipped []KeptTask          `json:"skipped"`
	Checks  []state.CheckResult `json:"checks"`
	// Excepted lists the tasks that the user left out, and those that depend on them.
	Excepted []KeptTask `json:"excepted,omitempty"`
	// Unread lists the tasks that have changed since they were last read.
	Unread []UnreadChange `json:"unread,omitempty"`
	// Concerns are those of the tasks' reviews.
	Concerns []LandedConcern `json:"concerns,omitempty"`
	// Commits are those that a dry run would add, oldest first.
	Commits []PlannedCommit `json:"commits,omitempty"`
	// On is the branch on which this one is stacked, if any. Base is the commit of that one, or of the
	// target, from which this one's work is measured. Both are empty for a landing on the target.
	On   string `json:"on,omitempty"`
	Base string `json:"base,omitempty"`

	digest string
	// planned is the branch as a dry run would leave it.
	planned *land.Branch
}

// LandedConcern is a concern about one of a landing's tasks.
type LandedConcern struct {
	ID state.TaskID `json:"id"`
	state.Concern
}

// UnreadChange says what of a task has changed since it was last read.
type UnreadChange struct {
	ID    state.TaskID `json:"id"`
	Paths []string     `json:"paths"`
	// Account is true if the worker has said more, Commits if one of its own has a new message, and CommitMessage if the task's has changed.
	Account       bool `json:"account,omitempty"`
	Commits       bool `json:"commits,omitempty"`
	CommitMessage bool `json:"commitMessage,omitempty"`
}

// LandedTask is one task's part in a landing.
type LandedTask struct {
	ID    state.TaskID `json:"id"`
	Title string       `json:"title"`
	// Method is "keep", "replay" or "squash" for the worker's commits, "merge" if all that is
	// new came with the merge of a newer base, or "skip" if nothing was left to land.
	Method string `json:"method,omitempty"`
	Commit string `json:"commit,omitempty"`
	// WentBack is true if this is the task's work from before it was stacked.
	WentBack bool `json:"wentBack,omitempty"`
	// Tree is, in a dry run, the tree of the task's worktree, as its review names it.
	Tree string `json:"tree,omitempty"`
}

// Land puts tasks on their target branch, in dependency order: all of them or
// none. A sprint's id stands for its passing tasks. The result is built and
// checked away from the user's checkout. If checks fail, the error comes with a
// result that holds their output.
func (r *Runner) Land(ctx context.Context, names []string, options LandOptions) (*Landing, error) {
	return r.LandExcept(ctx, names, nil, options)
}

// LandExcept is [Runner.Land] that leaves out some of the tasks, and all that depend on them.
func (r *Runner) LandExcept(ctx context.Context, names, except []string, options LandOptions) (*Landing, error) {
	if len(options.Message) > maxMessageBytes {
		return nil, state.Refuse("the message is longer than %d KiB", maxMessageBytes>>10).WithHint("give a shorter one")
	}
	if options.Message != "" && message.Plain(options.Message) == "" {
		return nil, state.Refuse("the message has no text").WithHint("give one with words in it")
	}
	defer r.stackAgain(context.WithoutCancel(ctx)) // once the locks are free
	release, err := r.lockLanding(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	result := &Landing{DryRun: options.DryRun, Tasks: []LandedTask{}, Checks: []state.CheckResult{}}
	tasks, err := r.tasksToLand(ctx, names, except, result)
	if err != nil {
		return nil, err
	}
	tip, err := r.destination(ctx, tasks, options, result)
	if err != nil {
		return nil, err
	}
	var place *land.Place
	if options.Branch != "" {
		place, tasks, err = r.placeOnBranch(ctx, tasks, options, result)
		if err != nil {
			return nil, err
		}
	}

	if !options.DryRun {
		end, err := land.Mover{Repo: r.Repo, Store: r.Store}.Begin(result.Branch)
		if err != nil {
			return nil, err
		}
		defer end()
	}
	for i := range tasks {
		task, unlock, err := r.lockTask(ctx, tasks[i].ID)
		if err != nil {
			return nil, err
		}
		defer unlock()
		tasks[i] = task
	}

	request := options.request()
	request.Names = names
	request.Except = except
	attempt := &landAttempt{
		Runner: r, tasks: tasks, result: result, place: place, forPull: options.ForPull,
		planner: land.Planner{Request: request, Finder: landed.Finder{Repo: r.Repo}, Reviewer: r.Reviewer, Tip: tip, Onto: result.Branch},
		builder: land.Builder{Home: r.homeOf(tasks[0]), Tip: tip},
	}
	if err := attempt.plan(ctx); err != nil {
		return nil, err
	}
	if shown := options.Shown; shown != nil && !result.isAsShown(shown) {
		return nil, state.Refuse("nothing has landed: the work or %s has changed since it was shown", shown.Branch).WithHint("look at it again")
	}
	if options.Edit && !options.DryRun {
		if err := attempt.editMessages(ctx); err != nil {
			return nil, err
		}
	}
	return result, attempt.forgetEdits(attempt.carryOut(ctx))
}

// landAttempt is one call of [Runner.Land], which holds the locks of its tasks.
type landAttempt struct {
	*Runner
	tasks   []*state.Task
	planner land.Planner
	builder land.Builder
	result  *Landing
	// looks has the tasks that were fit to land, and problems what is wrong so far.
	looks    []*review.Look
	problems []land.Problem
	// submoduleNotices is what a dry run has to say about submodules.
	submoduleNotices []state.Message
	// place and round are nil for a landing on the target.
	place   *land.Place
	round   *land.Round
	forPull *PullLanding
	// edited is true once the user has edited a commit message.
	edited bool
}

// plan works out the steps, or refuses with every problem that shows without running the checks.
func (a *landAttempt) plan(ctx context.Context) (err error) {
	a.planner.Merger, err = a.planner.Finder.Merger(ctx, a.planner.Tip, a.builder.Home)
	if err != nil {
		return err
	}
	if err := a.admitAll(ctx); err != nil {
		return err
	}
	if err := a.planRest(ctx); err != nil {
		return err
	}
	if len(a.problems) > 0 {
		return a.refusal(ctx)
	}
	if err := a.describeBranch(ctx); err != nil {
		return err
	}

	warnings, err := a.planner.UpstreamWarnings(ctx, a.looks)
	if err != nil {
		return err
	}
	a.Notice(warnings...)
	for _, step := range a.builder.Steps {
		task := step.Look.Task
		a.result.Tasks = append(a.result.Tasks, LandedTask{ID: task.ID, Title: task.Title, Method: string(step.Method)})
		if err := a.repeatConcerns(ctx, step.Look); err != nil {
			return err
		}
		a.result.Tree = step.Tree
		if step.WhySquashed != nil {
			a.Notice(*step.WhySquashed)
		}
		if len(step.TakesBack) > 0 {
			a.Notice(state.Say("task %s also takes back what it had landed in %s", task.ID, land.Names(step.TakesBack)))
		}
	}
	a.noteEarlierWork()
	if a.result.DryRun {
		a.describePlan()
	}
	a.result.digest = digestOfPlan(a.builder.Steps)
	return nil
}

// planRest plans the tasks that have no problem so far, and adds the problems that it meets.
func (a *landAttempt) planRest(ctx context.Context) error {
	rest := land.Rest(a.tasks, a.problems)
	looks := slices.DeleteFunc(slices.Clone(a.looks), func(look *review.Look) bool { return !slices.Contains(rest, look.Task.ID) })
	steps, problems, err := a.planSteps(ctx, looks)
	if err != nil {
		return err
	}
	a.builder.Steps = steps
	problem, err := a.checkGitlinks(ctx)
	if problem != nil {
		a.problems = append(a.problems, *problem)
		return a.planRest(ctx) // the others may fare differently without that task
	}
	a.problems = append(a.problems, problems...)
	return err
}

func (a *landAttempt) refusal(ctx context.Context) error {
	return a.planner.Refuse(a.tasks, a.problems, a.knownFit(ctx, a.tasks))
}
