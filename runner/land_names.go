package runner

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/obstacle"
	"github.com/git-deckent/git-deckent/runner/internal/land"
	"github.com/git-deckent/git-deckent/state"
)

// lockLanding takes the one lock for landing, and repairs any earlier landing that was interrupted.
func (r *Runner) lockLanding(ctx context.Context) (release func(), err error) {
	if err := r.OutsideRun("land"); err != nil {
		return nil, err
	}
	lock, err := r.Store.TryLock(state.LandLock, 2*time.Second)
	if errors.Is(err, state.ErrBusy) {
		return nil, state.Refuse("another landing is under way").Because(err).WithHint("try again when it has ended")
	} else if err != nil {
		return nil, err
	}
	if _, err := (land.Mover{Repo: r.Repo, Store: r.Store}).Finish(ctx); err != nil {
		lock.Release()
		return nil, err
	}
	return lock.Release, nil
}

// tasksToLand finds the named tasks and sprints, and lists what a sprint leaves out.
func (r *Runner) tasksToLand(ctx context.Context, names, except []string, result *Landing) ([]*state.Task, error) {
	var tasks []*state.Task
	result.Skipped = []KeptTask{}
	add := func(task *state.Task) {
		if !slices.ContainsFunc(tasks, func(t *state.Task) bool { return t.ID == task.ID }) {
			tasks = append(tasks, task)
		}
	}
	for _, name := range names {
		if _, isSprint := state.SprintNumber(name); !isSprint {
			task, err := r.Store.FindTask(name)
			if err != nil {
				return nil, err
			}
			if len(except) > 0 && slices.ContainsFunc(names, func(other string) bool { return isSprintOf(task, other) }) {
				// As in "land sprint-1 --except 1-2 1-3", which would land 1-3.
				return nil, state.Refuse("it is not clear whether task %s is to land or to be left out", task.ID).
					WithHint("give each task to leave out an --except of its own, and name a failed task to land without --except")
			}
			add(task)
			continue
		}
		sprint, err := r.Store.Sprint(name)
		if err != nil {
			return nil, err
		}
		for _, id := range sprint.TaskIDs {
			task, err := r.Task(ctx, id)
			if err != nil {
				return nil, err
			}
			if why := land.WhySkipped(task); why != "" {
				result.Skipped = append(result.Skipped, KeptTask{ID: id, Reason: why})
			} else {
				add(task)
			}
		}
	}
	result.Skipped = slices.DeleteFunc(result.Skipped, func(skipped KeptTask) bool {
		return slices.ContainsFunc(tasks, func(t *state.Task) bool { return t.ID == skipped.ID })
	})
	tasks, err := r.leaveOut(land.InOrder(tasks), except, result)
	if err != nil {
		return nil, err
	}
	if len(tasks) == 0 {
		return nil, state.Refuse("there is no passing task to land").WithHint("see the verdicts with 'git deckent review'")
	}
	return tasks, r.checkNoRivals(tasks)
}

// InLandingOrder puts each task after those that it is built on, and drops any repeat.
func InLandingOrder(tasks []*state.Task) []*state.Task { return land.InOrder(tasks) }

func isSprintOf(task *state.Task, name string) bool {
	number, isSprint := state.SprintNumber(name)
	return isSprint && state.SprintID(number) == task.SprintID
}

// leaveOut takes the excepted tasks out of an ordered list, with all that need one of them.
func (r *Runner) leaveOut(ordered []*state.Task, except []string, result *Landing) ([]*state.Task, error) {
	var excepted, out []state.TaskID
	for _, name := range except {
		task, err := r.Store.FindTask(name)
		if err != nil {
			return nil, err
		}
		isListed := slices.ContainsFunc(ordered, func(t *state.Task) bool { return t.ID == task.ID })
		if !isListed && !slices.ContainsFunc(result.Skipped, func(skipped KeptTask) bool { return skipped.ID == task.ID }) {
			return nil, state.Refuse("task %s is not among those to land, so it cannot be left out", task.ID).WithHint("check the ID after --except")
		}
		excepted = append(excepted, task.ID)
	}
	out = slices.Clone(excepted)
	return slices.DeleteFunc(ordered, func(task *state.Task) bool {
		why := state.Say("you have left it out")
		if !slices.Contains(excepted, task.ID) {
			needed := land.FirstNeeded(task, out)
			if needed == "" {
				return false
			}
			why = state.Say("it is built on %s, which is left out", needed)
		}
		out = append(out, task.ID)
		result.Excepted = append(result.Excepted, KeptTask{ID: task.ID, Reason: why.String()})
		return true
	}), nil
}

// destination fills in the branch to move, and returns the commit of the target to build on.
func (r *Runner) destination(ctx context.Context, tasks []*state.Task, options LandOptions, result *Landing) (string, error) {
	for _, task := range tasks {
		if task.Here || task.Path == "" {
			_, err := land.LookIfMovable(ctx, r.Reviewer, task)
			return "", err
		}
		if task.Target != tasks[0].Target {
			return "", state.Refuse("task %s is for %s, and task %s for %s", tasks[0].ID, tasks[0].Target, task.ID, task.Target).
				WithHint("land them one target at a time")
		}
	}
	target, newest, err := r.targetOf(ctx, tasks[0])
	if err != nil {
		return "", err
	}
	if options.Branch == "" {
		if !strings.HasPrefix(target.Name, "refs/heads/") {
			return "", state.Refuse("the target %s is a remote branch, and 'land' never pushes", tasks[0].Target).
				Because(obstacle.Remedies{obstacle.LandOnBranch.For()}).
				WithHint("land on a new branch with --branch NAME, and push that")
		}
		result.Branch = tasks[0].Target
		result.Before = target.ID
		return target.ID, nil
	}

	result.Branch = options.Branch
	if !gitops.ValidBranch(options.Branch) || strings.HasPrefix(options.Branch+"/", "agentdeck/") {
		return "", state.Refuse("%s cannot be the name of a new branch", options.Branch).WithHint("choose another, such as fix/login")
	}
	return newest, nil
}

// targetOf returns a task's target, and the newest commit of it or its upstream.
func (r *Runner) targetOf(ctx context.Context, task *state.Task) (target gitops.Ref, newest string, err error) {
	tips, err := r.Reviewer.TargetTips(ctx, task.Target)
	if err != nil {
		return target, "", err
	} else if len(tips) == 0 {
		return target, "", state.Refuse("the target of task %s, the branch %s, is gone", task.ID, task.Target).
			WithHint("name its new target with 'git deckent update %s --target BRANCH', or make it again with 'git branch %s REV'", task.ID, task.Target)
	}
	target, err = r.Repo.FindBranch(ctx, task.Target)
	return target, tips[0], err
}
