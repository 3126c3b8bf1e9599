package land

import (
	"context"
	"errors"
	"slices"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// followedBase is a branch's fork, with the work on that branch on which a task is built.
type followedBase struct {
	commit    string
	inherited []state.Work
}

// baseFor returns the base on which a task follows the change, or nil if it keeps its own.
// The earlier forms are those of the tasks before it on the branch.
func (f Follower) baseFor(ctx context.Context, change *Change, look *review.Look, old Form, earlier []Form) (*followedBase, error) {
	task := look.Task
	hasNewerInherited := look.Base != old.Base && len(task.Lineage.Inherited) > 0
	if !change.NewFork && (len(change.shares[task.ID]) == 0 || hasNewerInherited) {
		return nil, nil
	}
	// A task that was updated must not go back to an older state of the target.
	onTarget, err := f.Repo.MergeBases(ctx, look.Base, f.Target...)
	if err != nil {
		return nil, err
	}
	if look.Base != old.Base || !change.Rewritten {
		if ahead, err := f.Repo.CountCommits(ctx, onTarget, change.Fork.Heads); err != nil || ahead > 0 {
			return nil, err
		}
	}

	base := &followedBase{commit: change.Fork.Commit}
	base.inherited, err = f.stillInherited(ctx, change, task, earlier)
	if err != nil {
		return nil, err
	}
	beneath := f.formsBeneath(task, earlier)
	if len(beneath) == 0 {
		return base, nil
	}
	tree, err := f.sumAsIn(ctx, base.commit, beneath, change.Tip)
	if err != nil {
		return nil, err
	}
	base.commit, err = f.Repo.CommitTree(ctx, tree, "Add the work of other tasks", base.commit)
	return base, err
}

// formsBeneath picks the earlier forms on which a task is built, directly or not.
func (f Follower) formsBeneath(task *state.Task, earlier []Form) []Form {
	var beneath []Form
	above := []*state.Task{task}
	for _, form := range slices.Backward(earlier) {
		if slices.ContainsFunc(above, func(t *state.Task) bool { return builtOn(t, form.Task) }) {
			above = append(above, f.task(form.Task))
			beneath = append(beneath, form)
		}
	}
	slices.Reverse(beneath)
	return beneath
}

// stillInherited lists what a task inherits, in the form that the branch has. Work
// that has been merged gives way to whatever it was built on in turn.
func (f Follower) stillInherited(ctx context.Context, change *Change, task *state.Task, earlier []Form) ([]state.Work, error) {
	var inherited []state.Work
	for _, work := range task.Lineage.Inherited {
		if work.Task == "" {
			continue // nothing is published before the target has the user's own changes
		}
		now, err := f.inheritedFrom(ctx, change, work.Task, earlier)
		if err != nil {
			return nil, err
		}
		now = slices.DeleteFunc(now, func(w state.Work) bool { return slices.Contains(inherited, w) })
		inherited = append(inherited, now...)
	}
	return inherited, nil
}

func (f Follower) inheritedFrom(ctx context.Context, change *Change, id state.TaskID, earlier []Form) ([]state.Work, error) {
	if i := slices.IndexFunc(earlier, func(form Form) bool { return form.Task == id }); i >= 0 {
		return []state.Work{earlier[i].Work}, nil
	}
	dependency, err := f.Store.Task(id)
	if errors.Is(err, state.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	form, err := f.formAt(ctx, dependency, change.Fork.Commit)
	if err != nil {
		return nil, err
	}
	if form == nil || !change.Stacked {
		return f.stillInherited(ctx, change, dependency, earlier)
	}
	if merged, err := f.finder().Contained(ctx, form.Commit, f.Target); err != nil || merged {
		return nil, err
	}
	return []state.Work{form.Work}, nil
}
