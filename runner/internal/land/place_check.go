package land

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// checkNamed refuses a named task that stays on a branch beneath, if it has work that is not there.
// On this branch, that work would show in the wrong pull request.
func (p *Place) checkNamed(ctx context.Context, request Request, tasks []*state.Task) error {
	onTop := slices.DeleteFunc(slices.Clone(tasks), func(task *state.Task) bool { return p.BeneathWith(task.ID) != nil })
	for _, task := range tasks {
		branch := p.BeneathWith(task.ID)
		if branch == nil {
			continue
		}
		if len(onTop) == 0 {
			return state.Refuse("%s is stacked on %s, which has task %s", p.Name, branch.Name, task.ID).
				WithHint("land it there with '%s'", landCommand(branch.Name, task.ID))
		}
		look, err := p.Look(ctx, task)
		if err != nil {
			return err
		}
		if holds, err := p.finder().All(ctx, workOf(look), []string{branch.Tip}); err != nil {
			return err
		} else if !holds {
			return state.Refuse("task %s has changed since it was put on %s", task.ID, branch.Name).
				WithHint("land each on its own branch with '%s && %s'", landCommand(branch.Name, task.ID), request.Command(idsOf(onTop)...))
		}
	}
	return nil
}

// CheckInherited refuses a task that is built on work which the branch would lack. with names the tasks that land before it.
func (p *Place) CheckInherited(ctx context.Context, request Request, task *state.Task, with []state.TaskID) error {
	_, baseTip := p.baseBranch()
	for _, work := range task.Lineage.Inherited {
		if slices.Contains(with, work.Task) {
			continue
		}
		// What the branch has only from its base goes when the base loses it.
		tips := []string{baseTip}
		if p.has(work.Task) {
			tips = append(tips, p.Tip)
		}
		if arrived, err := hasArrived(ctx, p.Reviewer, work, tips); err != nil {
			return err
		} else if !arrived {
			return p.refuseMissing(ctx, request, task, work)
		}
	}
	return nil
}

// refuseMissing says how to bring the work, on which the task is built, beneath it.
func (p *Place) refuseMissing(ctx context.Context, request Request, task *state.Task, work state.Work) error {
	if onTarget, err := hasArrived(ctx, p.Reviewer, work, []string{p.Newest}); err != nil {
		return err
	} else if onTarget {
		return state.Refuse("task %s is built on work that %s has, and %s lacks", task.ID, p.Target, p.On()).
			WithHint("bring the branches beneath it up to date with '%s', then land it again", p.catchUpCommand())
	}
	if branch := p.BeneathWith(work.Task); branch != nil {
		var commands []string
		for _, between := range slices.Backward(p.Beneath) {
			if between.Name == branch.Name {
				commands = []string{landCommand(between.Name, work.Task)}
			} else {
				commands = append(commands, updateAndLand(between))
			}
		}
		return state.Refuse("task %s is built on work of %s that %s lacks", task.ID, work.Task, p.On()).
			WithHint("put that there first: '%s && %s'", strings.Join(commands, " && "), request.Command(task.ID))
	}

	alone := *task
	alone.Lineage.Inherited = []state.Work{work}
	err := CheckInherited(ctx, p.Reviewer, &alone, nil, p.Newest)
	refusal := new(state.Refusal)
	if !errors.As(err, &refusal) || work.Task == "" || hasFailed(p.Reviewer, work.Task) {
		return err
	}
	both := request.Command(work.Task, task.ID)
	if p.has(work.Task) {
		return state.Refuse("task %s is built on work of %s that %s lacks", task.ID, work.Task, p.Name).WithHint("land both at once with '%s'", both)
	}
	return refusal.WithHint("put that on a branch of its own first, or land both at once with '%s'", both)
}

// explain gives a conflict the hint that works, where an update of the task would not help.
func (p *Place) explain(ctx context.Context, planner Planner, look *review.Look, problem *Problem) error {
	_, baseTip := p.baseBranch()
	merged, err := p.finder().Merge(ctx, planner.Merger, workOf(look), baseTip, baseTip)
	if err != nil {
		return err
	}
	if merged.Clean() {
		if p.Made == nil {
			return nil
		}
		return p.refuseForOthers(ctx, planner.Request, look.Task.ID, problem)
	}
	isBehind, err := p.finder().BuiltOnUpstream(ctx, look.Base, baseTip, p.Newest)
	if isBehind {
		problem.Resolvable = false
		problem.Why = state.Refuse("task %s is built on a newer %s than %s is, and conflicts with that branch in %s", look.Task.ID, p.Target, p.On(), Names(problem.Conflicts)).
			WithHint("bring the branches beneath it up to date with '%s', then land it again", p.catchUpCommand())
	}
	return err
}

// refuseForOthers makes the problem one of a conflict with what others have put on the branch.
func (p *Place) refuseForOthers(ctx context.Context, request Request, id state.TaskID, problem *Problem) error {
	name, err := freeName(ctx, p.Repo, p.Name)
	if err != nil {
		return err
	}
	request.Branch = name
	problem.Resolvable = false
	problem.Why = state.Refuse("task %s conflicts with other work on %s, in %s", id, p.Name, Names(problem.Conflicts)).
		WithHint("make the task agree with what 'git log -p %s' shows for those files, or land it without that work with '%s'", quote(p.Name), request.Command(id))
	return nil
}

// freeName returns a name like the branch's that no branch has.
func freeName(ctx context.Context, repo *gitops.Repo, branch string) (string, error) {
	for n := 2; ; n++ {
		name := fmt.Sprintf("%s-%d", branch, n)
		if taken, err := repo.Refs(ctx, "refs/heads/"+name); err != nil || len(taken) == 0 {
			return name, err
		}
	}
}

// catchUpCommand returns what to type to bring the target into each branch beneath.
func (p *Place) catchUpCommand() string {
	var commands []string
	for _, branch := range slices.Backward(p.Beneath) {
		commands = append(commands, updateAndLand(branch))
	}
	return strings.Join(commands, " && ")
}

func updateAndLand(branch Branch) string {
	return "git deckent update " + joinIDs(branch.Tasks, " ") + " && " + landCommand(branch.Name, branch.Tasks...)
}

func landCommand(branch string, ids ...state.TaskID) string {
	return Request{Branch: branch}.Command(ids...)
}
