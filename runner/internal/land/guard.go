package land

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/internal/landed"
	"github.com/git-deckent/git-deckent/internal/obstacle"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// LookIfMovable looks at a task whose work can be moved: one that has a worktree of
// its own, with nothing half done in it.
func LookIfMovable(ctx context.Context, reviewer *review.Reviewer, task *state.Task) (*review.Look, error) {
	if task.Here {
		return nil, state.Refuse("task %s worked in your own checkout, so its work is there already", task.ID).
			WithHint("commit it with 'git commit'")
	}
	checkout, err := reviewer.Checkout(task)
	if err != nil {
		return nil, err
	}
	if operation, err := checkout.Operation(ctx); err != nil {
		return nil, err
	} else if operation != "" {
		return nil, state.Refuse("task %s has a git %s in progress", task.ID, operation).WithHint("%s", checkout.WayOut(operation))
	}
	return reviewer.LookNow(ctx, task)
}

// CheckPrivate refuses a branch whose commits hold a file that was copied in to stay out of git.
func CheckPrivate(ctx context.Context, look *review.Look) error {
	leaks, err := look.Checkout.TouchesPrivate(ctx, look.Base, look.Head)
	if leaks {
		return state.Refuse("a commit of task %s holds a private file that .worktreeinclude copied in", look.Task.ID).
			WithHint("'git deckent land %s --branch NAME' makes a branch without it", look.Task.ID)
	}
	return err
}

// CheckCaughtUp refuses a task that stands on commits which only the upstream of tip has.
func CheckCaughtUp(ctx context.Context, reviewer *review.Reviewer, look *review.Look, tip string) error {
	task := look.Task
	tips, err := reviewer.TargetTips(ctx, task.Target)
	if err != nil || len(tips) < 2 || tips[0] == tip {
		return err
	}
	isAhead, err := landed.Finder{Repo: reviewer.Repo}.BuiltOnUpstream(ctx, look.Base, tip, tips[0])
	if err != nil || !isAhead {
		return err
	}
	return state.Refuse("task %s is built on commits that %s has yet to take from its upstream", task.ID, task.Target).
		Because(obstacle.Remedies{obstacle.LandOnBranch.For()}).
		WithHint("run 'git pull --ff-only' on %s first, or land with --branch NAME", task.Target)
}

// CheckInherited refuses a task that was built on work which has neither
// reached one of the tips nor is among the tasks that go with it.
func CheckInherited(ctx context.Context, reviewer *review.Reviewer, task *state.Task, with []state.TaskID, tips ...string) error {
	for _, work := range task.Lineage.Inherited {
		if slices.Contains(with, work.Task) {
			continue
		}
		arrived, err := hasArrived(ctx, reviewer, work, tips)
		switch {
		case err != nil:
			return err
		case arrived:
		case work.Task == "":
			return state.Refuse("task %s started from uncommitted changes of yours, which are not on %s", task.ID, task.Target).
				WithHint("commit those first; 'git diff %.10s %.10s' shows them\nor take the task's own work alone, with 'git deckent review %s --patch | git apply --3way'", work.Base, work.Snapshot, task.ID)
		case hasFailed(reviewer, work.Task):
			return state.Refuse("task %s is built on %s, which has failed and has not landed", task.ID, work.Task).
				Because(obstacle.Remedies{obstacle.Review.For(work.Task)}).
				WithHint("fix that first, or land both anyway with 'git deckent land --force %s %s'", work.Task, task.ID)
		default:
			return state.Refuse("task %s is built on %s, which has not landed", task.ID, work.Task).
				Because(obstacle.Remedies{obstacle.Review.For(work.Task)}).
				WithHint("land that first, or both at once with 'git deckent land %s %s'", joinIDs(neededTasks(reviewer, task, work.Task), " "), task.ID)
		}
	}
	return nil
}

// neededTasks lists the one task, and the others without which the task cannot land and that have yet to.
func neededTasks(reviewer *review.Reviewer, task *state.Task, first state.TaskID) []state.TaskID {
	ids := []state.TaskID{first}
	for _, work := range task.Lineage.Needed() {
		other, err := reviewer.Store.Task(work.Task)
		if err == nil && work.Task != first && WhySkipped(other) == "" && !hasLandedAsJudged(other) {
			ids = append(ids, work.Task)
		}
	}
	return ids
}

func hasFailed(reviewer *review.Reviewer, id state.TaskID) bool {
	task, err := reviewer.Store.Task(id)
	return err == nil && task.Status == state.StatusNoGo
}

// hasArrived also accepts a dependency that changed before it landed, and one with no work at all.
func hasArrived(ctx context.Context, reviewer *review.Reviewer, work state.Work, tips []string) (bool, error) {
	if baseTree, err := reviewer.Repo.Tree(ctx, work.Base); err != nil {
		return false, err
	} else if baseTree == work.Tree {
		if dependency, err := reviewer.Store.Task(work.Task); err == nil {
			return CheckInherited(ctx, reviewer, dependency, nil, tips...) == nil, nil
		}
		return true, nil
	}
	if landed, err := reviewer.LandedOn(ctx, work, tips...); err != nil || landed || work.Task == "" {
		return landed, err
	}
	dependency, err := reviewer.Store.Task(work.Task)
	if err != nil {
		return false, err
	}
	look, err := reviewer.Look(ctx, dependency)
	if err != nil {
		look = review.SavedLook(dependency)
	}
	return reviewer.WorkLanded(ctx, dependency.Lineage, state.Work{Base: look.Base, Tree: look.Tree, Head: look.Head}, tips...)
}
