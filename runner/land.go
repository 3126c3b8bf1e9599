package runner

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/land"
	"github.com/git-deckent/git-deckent/runner/internal/verdict"
	"github.com/git-deckent/git-deckent/state"
)

// LandOptions says how work is to land.
type LandOptions struct {
	// Squash makes one commit per task.
	Squash bool
	// Branch is a new branch to land on, which starts from the target, or from its
	// upstream where that is simply ahead.
	Branch string
	// Force lands a task that has not passed, and accepts the failure of those
	// checks that its verdict already shows failing.
	Force bool
	// DryRun works out the plan, and neither checks nor commits.
	DryRun bool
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
}

// LandedTask is one task's part in a landing.
type LandedTask struct {
	ID    state.TaskID `json:"id"`
	Title string       `json:"title"`
	// Method is "keep", "replay" or "squash" for the worker's commits, or "skip"
	// if nothing was left to land.
	Method string `json:"method,omitempty"`
	Commit string `json:"commit,omitempty"`
}

// Land puts tasks on their target branch, in dependency order: all of them or
// none. A sprint's id stands for its passing tasks. The result is built and
// checked away from the user's checkout. If checks fail, the error comes with a
// result that holds their output.
func (r *Runner) Land(ctx context.Context, names []string, options LandOptions) (*Landing, error) {
	release, err := r.lockLanding(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	result := &Landing{DryRun: options.DryRun, Tasks: []LandedTask{}, Checks: []state.CheckResult{}}
	tasks, err := r.tasksToLand(ctx, names, result)
	if err != nil {
		return nil, err
	}
	tip, err := r.destination(ctx, tasks, options, result)
	if err != nil {
		return nil, err
	}

	if !options.DryRun {
		end, err := land.Mover{Repo: r.Repo, Store: r.Store}.Begin(result.Branch)
		if err != nil {
			return nil, err
		}
		defer end()
	}

	builder := &land.Builder{Home: r.homeOf(tasks[0]), Tip: tip}
	var looks []*review.Look
	var ids []state.TaskID
	for _, task := range tasks {
		task, unlock, err := r.hold(ctx, task.ID)
		if err != nil {
			return nil, err
		}
		defer unlock()
		look, err := r.admit(ctx, task, options.Force)
		if err == nil {
			err = cmp.Or(land.CheckCaughtUp(ctx, r.Reviewer, look, tip), land.CheckInherited(ctx, r.Reviewer, task, ids, tip))
		}
		if err != nil {
			return nil, err
		}
		looks, ids = append(looks, look), append(ids, task.ID)
		if options.Force && task.Evidence != nil {
			for _, check := range task.Evidence.Checks {
				if !check.Passed {
					builder.Known = append(builder.Known, check.Name)
				}
			}
		}
	}
	if builder.Steps, err = land.Plan(ctx, r.Reviewer, tip, looks, options.Squash); err != nil {
		return nil, explainLanding(err, tasks, options)
	}
	builder.Gitlinks = land.Gitlinks{Repo: r.Repo, Store: r.Store, Branch: result.Branch, Tip: tip, Looks: looks}
	if err := r.carryOut(ctx, builder, result); err != nil {
		return result, explainLanding(err, tasks, options)
	}
	return result, nil
}

// carryOut checks and commits a plan, and moves the branch.
func (r *Runner) carryOut(ctx context.Context, builder *land.Builder, result *Landing) (err error) {
	idle := true
	for _, step := range builder.Steps {
		task := step.Look.Task
		result.Tasks, result.Tree = append(result.Tasks, LandedTask{ID: task.ID, Title: task.Title, Method: string(step.Method)}), step.Tree
		idle = idle && step.Method == land.Skip
	}
	mover := land.Mover{Repo: r.Repo, Store: r.Store}
	if result.After = result.Before; idle {
		return nil
	}
	if result.Before != "" {
		if err := mover.Guard(ctx, result.Branch, result.Before, result.Tree); err != nil {
			return err
		}
	}
	foreseen, err := builder.Gitlinks.Check(ctx, land.Additions(builder.Steps))
	if err != nil {
		return err
	}
	if result.DryRun {
		r.Notice(foreseen...)
		return nil
	}

	settings, err := r.TrustedSettings(builder.Home)
	if err != nil {
		return err
	}
	if builder.Root, err = r.worktrees.Root(settings, builder.Home); err != nil {
		return err
	}
	builder.Judge = &verdict.Judge{Repo: r.Repo, Store: r.Store, Settings: settings, Shell: r.shell(builder.Steps[len(builder.Steps)-1].Look.Task)}
	checks, err := builder.Check(ctx)
	if result.Checks = state.OrEmpty(checks); err != nil {
		return err
	}
	commits, err := builder.Commit(ctx)
	if err != nil {
		return err
	}

	landing := state.Landing{Branch: result.Branch, Before: result.Before, After: commits[len(commits)-1]}
	for i, step := range builder.Steps {
		work, err := r.Reviewer.Save(ctx, step.Look)
		if err == nil {
			err = r.Reviewer.Keep(ctx, work, "landed/"+commits[i])
		}
		if err != nil {
			return err
		}
		landing.Tasks = append(landing.Tasks, state.LandedTask{LandedWork: state.LandedWork{Work: work, Commit: commits[i]}, StateBefore: step.Look.Task.State})
		result.Tasks[i].Commit = commits[i]
	}
	carried, err := builder.Gitlinks.Carry(ctx, land.Made(commits))
	if err != nil {
		return err
	}
	if err := mover.Land(ctx, landing); err != nil {
		return err
	}
	r.Notice(carried...)
	result.After = landing.After
	return nil
}

// explainLanding names the task at fault, and the command that lands the rest.
func explainLanding(err error, tasks []*state.Task, options LandOptions) error {
	var refusal *state.Refusal
	var culprit state.TaskID
	var mend string
	conflict, failed := new(review.ConflictError), new(land.CheckError)
	switch {
	case errors.As(err, &conflict):
		culprit, mend = conflict.Task, "git deckent update "+string(conflict.Task)+" --resolve"
		refusal = state.Refuse("nothing has landed: task %s conflicts with what lands before it, in %s", culprit, strings.Join(conflict.Paths, ", "))
	case !errors.As(err, &failed):
		return err
	case failed.Task == "":
		return state.Refuse("nothing has landed: these checks fail, as they do on %s itself: %v", tasks[0].Target, failed).
			WithHint("mend the target first, or land a task that does along with these")
	default:
		culprit, mend = failed.Task, "git deckent update "+string(failed.Task)+" && git deckent verify "+string(failed.Task)
		refusal = state.Refuse("nothing has landed: task %s breaks these checks: %v", culprit, failed)
	}

	rest := land.Without(tasks, culprit)
	if len(rest) == 0 {
		return refusal.WithHint("work on it with '%s'", mend)
	}
	if options.Squash {
		rest = append(rest, "--squash")
	}
	if options.Force {
		rest = append(rest, "--force")
	}
	if options.Branch != "" {
		rest = append(rest, "--branch", options.Branch)
	}
	return refusal.WithHint("land the rest with 'git deckent land %s'; then work on that one with '%s'", strings.Join(rest, " "), mend)
}

// UndoLanding takes the last landing back, unless its branch has moved on.
func (r *Runner) UndoLanding(ctx context.Context, dryRun bool) (*Landing, error) {
	release, err := r.lockLanding(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	mover := land.Mover{Repo: r.Repo, Store: r.Store}
	last, err := mover.Last(ctx)
	if err == nil && !dryRun {
		err = mover.Undo(ctx)
	}
	if err != nil {
		return nil, err
	}
	result := &Landing{DryRun: dryRun, Branch: last.Branch, Before: last.After, After: last.Before, Skipped: []KeptTask{}, Checks: []state.CheckResult{}}
	for _, part := range last.Tasks {
		task, err := r.Store.Task(part.Task)
		if err != nil {
			return nil, err
		}
		if task.State == state.Cleaned {
			r.Notice(state.Say("task %s has been cleaned; 'git deckent restore %[1]s' brings its work back", task.ID))
		}
		result.Tasks = append(result.Tasks, LandedTask{ID: task.ID, Title: task.Title, Commit: part.Commit})
	}
	return result, nil
}
