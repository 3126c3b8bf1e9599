package land

import (
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/state"
)

// parentBranches lists the branches that have work on which the tasks are built, and which the target lacks.
// It looks through a parent that is on no branch, or that is not to stay on its own.
func (p Placer) parentBranches(ctx context.Context, place *Place, tasks []*state.Task, stays func(*state.Task) bool) (branches []Branch, err error) {
	err = p.eachParent(ctx, place, tasks, func(parent *state.Task) (lookFurther bool, err error) {
		if !stays(parent) {
			return true, nil
		}
		branch, err := p.unmerged(ctx, place, p.branchOf(parent))
		if branch == nil || branch.Name == place.Name {
			return true, err
		}
		if !holdsBranch(branches, branch.Name) {
			branches = append(branches, *branch)
		}
		return false, nil
	})
	return branches, err
}

// eachParent visits, once each, the tasks whose work the given ones are built on and the target lacks.
func (p Placer) eachParent(ctx context.Context, place *Place, tasks []*state.Task, visit func(*state.Task) (lookFurther bool, err error)) error {
	var works []state.Work
	for _, task := range tasks {
		works = append(works, task.Lineage.Inherited...)
	}
	seen := map[state.TaskID]bool{"": true} // the user's own edits are no task
	for i := 0; i < len(works); i++ {
		work := works[i]
		if seen[work.Task] {
			continue
		}
		if arrived, err := hasArrived(ctx, p.Reviewer, work, []string{place.Newest}); err != nil {
			return err
		} else if arrived {
			continue
		}
		seen[work.Task] = true
		parent, err := p.Store.Task(work.Task)
		if err != nil {
			return err
		}
		if lookFurther, err := visit(parent); err != nil {
			return err
		} else if lookFurther {
			works = append(works, parent.Lineage.Inherited...)
		}
	}
	return nil
}

// branchOf names the branch on which a task is published, or is planned to be.
func (p Placer) branchOf(task *state.Task) string {
	for _, planned := range slices.Backward(p.Planned) {
		if slices.Contains(planned.Tasks, task.ID) {
			return planned.Name
		}
	}
	if task.Published == nil {
		return ""
	}
	return task.Published.Branch
}

// unmerged returns the named branch if another can be stacked on it, or else nil.
func (p Placer) unmerged(ctx context.Context, place *Place, name string) (*Branch, error) {
	if name == "" || name == place.Target {
		return nil, nil
	}
	for _, planned := range slices.Backward(p.Planned) {
		if planned.Name == name {
			return &planned, nil
		}
	}
	branch, err := FindMade(ctx, p.Reviewer, name)
	if branch == nil {
		return nil, err
	}
	if merged, err := branch.mergedInto(ctx, place.finder(), place.Newest); err != nil || merged {
		return nil, err
	}
	return branch, nil
}

// stackWith returns the stack, from the top down, that has all of the branches and not the place's own.
func (p Placer) stackWith(ctx context.Context, place *Place, branches []Branch) (stack []Branch, found bool, err error) {
	for _, top := range branches {
		stack = nil
		for next := &top; next != nil && !holdsBranch(stack, next.Name); {
			stack = append(stack, *next)
			next, err = p.unmerged(ctx, place, next.On)
			if err != nil {
				return nil, false, err
			}
		}
		isMissing := func(branch Branch) bool { return !holdsBranch(stack, branch.Name) }
		if !slices.ContainsFunc(branches, isMissing) && !holdsBranch(stack, place.Name) {
			return stack, true, nil
		}
	}
	return nil, len(branches) == 0, nil
}

func holdsBranch(branches []Branch, name string) bool {
	return slices.ContainsFunc(branches, func(branch Branch) bool { return branch.Name == name })
}

// refuseUnrelated is for tasks that would have to be stacked on several branches at once. A pull request has only one base.
func (p Placer) refuseUnrelated(ctx context.Context, place *Place, tasks []*state.Task, branches []Branch) error {
	all := slices.Clone(tasks)
	err := p.eachParent(ctx, place, slices.Concat(tasks, place.earlier), func(parent *state.Task) (bool, error) {
		all = append(all, parent)
		return true, nil
	})
	if err != nil {
		return err
	}
	var names []string
	for _, branch := range branches {
		names = append(names, branch.Name)
	}
	refusal := state.Refuse("%s would have to be stacked on each of %s, and can be on only one", place.Name, strings.Join(names, ", "))
	if len(names) == 1 {
		refusal = state.Refuse("%s would have to be stacked on %s, which is stacked on it", place.Name, names[0])
	}
	return refusal.WithHint("wait until that work is merged, or put it all on this branch with '%s'", p.Request.Command(idsOf(InOrder(all))...))
}
