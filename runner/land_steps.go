package runner

import (
	"context"
	"errors"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/obstacle"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/land"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox"
	"github.com/git-deckent/git-deckent/state"
)

// carryOut checks and commits the plan, and moves the branch.
func (a *landAttempt) carryOut(ctx context.Context) error {
	result := a.result
	result.After = result.Before
	if a.idle() {
		return a.recordIdleRound()
	}
	mover := land.Mover{Repo: a.Repo, Store: a.Store}
	if result.Before != "" {
		if err := mover.Guard(ctx, result.Branch, result.Before, result.Tree); err != nil {
			return err
		}
	}
	if err := a.askAboutUnread(ctx); err != nil {
		return err
	}
	if result.DryRun {
		a.Notice(a.submoduleNotices...)
		return land.CheckReviewed(ctx, a.Repo, a.planner.Tip, result.Tree, a.plannedLooks())
	}

	if err := a.check(ctx); err != nil {
		return err
	}
	commits, problems, err := a.builder.Commit(ctx)
	if err != nil {
		return err
	}
	a.problems = problems
	if len(problems) > 0 {
		return a.refusal(ctx)
	}
	if a.forPull != nil && a.forPull.Vet != nil {
		if err := a.forPull.Vet(ctx, commits[len(commits)-1]); err != nil {
			return err
		}
	}
	if err := a.goBack(ctx); err != nil {
		return err
	}
	return a.move(ctx, mover, commits)
}

// move puts the landing on record, and takes the branch to the last of the commits.
func (a *landAttempt) move(ctx context.Context, mover land.Mover, commits []string) error {
	landing, err := a.record(ctx, commits)
	if err != nil {
		return err
	}
	if err := land.CheckReviewed(ctx, a.Repo, a.planner.Tip, landing.After, a.plannedLooks()); err != nil {
		return err
	}
	carried, err := a.builder.Gitlinks.Carry(ctx, land.Made(commits))
	if err != nil {
		return err
	}
	if err := mover.Land(ctx, landing); err != nil {
		return err
	}
	a.Notice(carried...)
	a.result.After = landing.After
	return nil
}

// idle reports whether the plan leaves the branch as it is.
func (a *landAttempt) idle() bool {
	return !slices.ContainsFunc(a.builder.Steps, func(step land.Step) bool { return step.Method != land.Skip })
}

// check runs the checks on the tree that would land. If they fail, it leaves out
// one task after another until the rest passes, so that the command which it offers works.
func (a *landAttempt) check(ctx context.Context) error {
	builder := &a.builder
	settings, err := a.TrustedSettings(builder.Home)
	if err != nil {
		return err
	}
	builder.Root, err = a.worktrees.Root(settings, builder.Home)
	if err != nil {
		return err
	}
	held := slices.ContainsFunc(a.looks, func(look *review.Look) bool { return sandbox.Holds(a.Store, look.Task) })
	builder.Judge = foregroundJudge(a.Runner, heldIf(held, a.looks[len(a.looks)-1].Task), settings)

	checks, err := builder.Check(ctx)
	a.result.Checks = state.OrEmpty(checks)
	for failed := new(land.CheckError); errors.As(err, &failed); {
		if failed.Task == "" && a.place != nil && builder.Tip != a.place.Newest {
			return state.Refuse("nothing has landed: these checks fail, as they do on %s itself: %v", a.place.BuiltOn(), failed).
				WithHint("fix that in the task, then run the same command again")
		} else if failed.Task == "" {
			return state.Refuse("nothing has landed: these checks fail, as they do on %s itself: %v", a.tasks[0].Target, failed).
				WithHint("fix the target first, or land a task that does along with these")
		}
		why := state.Refuse("task %s breaks these checks: %v", failed.Task, failed).
			Because(obstacle.Remedies{obstacle.Update.For(failed.Task)}).
			WithHint("work on it with 'git deckent update %s && git deckent verify %[1]s'", failed.Task)
		a.problems = append(a.problems, land.Problem{Task: failed.Task, Why: why, Resolvable: land.HasAgent(land.StepOf(builder.Steps, failed.Task).Look.Task)})
		err = a.planRest(ctx)
		if err == nil && !a.idle() {
			_, err = builder.Check(ctx)
		}
	}
	if err != nil || len(a.problems) == 0 {
		return err
	}
	return a.refusal(ctx)
}

// record keeps each task's work as it lands, and returns the landing to put on record.
func (a *landAttempt) record(ctx context.Context, commits []string) (state.Landing, error) {
	landing := state.Landing{Branch: a.result.Branch, Before: a.result.Before, After: commits[len(commits)-1]}
	for i, step := range a.builder.Steps {
		work, err := a.Reviewer.Save(ctx, step.Look)
		if err != nil {
			return landing, err
		}
		part := state.LandedTask{LandedWork: state.LandedWork{Work: work}, StateBefore: step.Look.Task.State, WasSandboxed: step.Look.Task.Sandboxed}
		if step.Method != land.Skip {
			part.Commit = commits[i]
			part.Own, err = a.keepLanded(ctx, work, step.Own, "landed/"+commits[i])
			if err != nil {
				return landing, err
			}
		}
		landing.Tasks = append(landing.Tasks, part)
		a.result.Tasks[i].Commit = commits[i]
	}
	if a.place != nil {
		a.round.Record(&landing, a.builder.Steps)
	}
	return landing, nil
}

// keepLanded holds the work under refs of that name, and likewise the tree of its
// own part, if there is one. It returns the commit that has that tree.
func (a *landAttempt) keepLanded(ctx context.Context, work state.Work, ownTree, name string) (string, error) {
	if err := a.Reviewer.Keep(ctx, work, name); err != nil || ownTree == "" {
		return "", err
	}
	own, err := a.Repo.CommitTree(ctx, ownTree, "Own part of landed work", work.Base)
	if err != nil {
		return "", err
	}
	return own, a.Repo.UpdateRefs(ctx, "deckent: keep", gitops.RefUpdate{Name: work.Task.Ref(name + "-own"), New: own})
}
