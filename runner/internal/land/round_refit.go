package land

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/merge"
	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/internal/landed"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/message"
	"github.com/git-deckent/git-deckent/state"
)

// Where a task's last round conflicts with its new base, the resolution is in the task. The branch's tree is then
// worked out afresh: the tasks as they are now, on the new base, and on top all that others have added to the branch.

// lastRoundsFit reports whether what each task last put on the branch still applies to its base.
func (r *Round) lastRoundsFit(ctx context.Context, looks []*review.Look) (bool, error) {
	for _, look := range looks {
		last, err := r.branch().lastRound(ctx, r.finder(), look.Task)
		if err != nil {
			return false, err
		} else if last == nil || last.Base == look.Base {
			continue
		}
		if moved, err := r.Repo.Merge3(ctx, last.Base, look.Base, last.Tree); err != nil || !moved.Clean() {
			return false, err
		}
	}
	return true, nil
}

// refit plans such a round. plain is the merge of the newer base, with its conflicts.
func (r *Round) refit(ctx context.Context, planner Planner, looks []*review.Look, plain merge.Result) ([]Step, []Problem, error) {
	tasks := tasksIn(looks)
	// Both are the branch as it would be had nobody else added to it.
	before := r.oldBase
	after := r.Base
	for _, task := range InOrder(slices.Concat(tasks, r.earlier)) {
		last, err := r.branch().lastRound(ctx, r.finder(), task)
		if err != nil {
			return nil, nil, err
		}
		look := lookOf(looks, task.ID)
		if last != nil {
			old, err := r.finder().Merge(ctx, planner.Merger, landed.Work{Work: last.Work, Lineage: task.Lineage}, before, r.oldBase)
			if err != nil {
				return nil, nil, err
			}
			before = old.Tree
			if look == nil {
				look = &review.Look{Task: task, Base: last.Base, Tree: last.Tree, Head: last.Head}
			}
		} else if look == nil {
			continue
		}
		var problem *Problem
		after, problem, err = r.addWork(ctx, planner, looks, look, after)
		if err != nil {
			return nil, nil, err
		} else if problem != nil {
			return nil, []Problem{*problem}, nil
		}
	}

	withOthers, err := planner.Merger.Trees(ctx, before, r.Tip, after)
	if err != nil {
		return nil, nil, err
	} else if !withOthers.Clean() {
		problem := Problem{Task: tasks[0].ID, Conflicts: withOthers.Paths()}
		err := r.refuseForOthers(ctx, planner.Request, problem.Task, &problem)
		return nil, []Problem{problem}, err
	}
	steps, err := r.stepsTo(ctx, planner, looks, plain, withOthers.Tree)
	return steps, nil, err
}

// addWork merges a task's work into a tree that has the newer base.
func (r *Round) addWork(ctx context.Context, planner Planner, named []*review.Look, look *review.Look, onto string) (string, *Problem, error) {
	id := look.Task.ID
	planner.Holder = ""
	merged, question, err := planner.merge(ctx, r.finder(), planner.Merger, look, onto, r.Base)
	if err != nil {
		return "", nil, err
	}
	why := planner.whyRefused(id, merged, question)
	if why == nil {
		return merged.Tree, nil, nil
	}
	if lookOf(named, id) == nil {
		first := named[0].Task.ID
		name, _ := r.baseBranch()
		why = state.Refuse("%s also has task %s, which conflicts with the newer %s in %s", r.Name, id, name, Names(merged.Paths())).
			WithHint("resolve that with 'git deckent update %s --resolve', then land both with '%s'", id, planner.Command(id, first))
		return "", &Problem{Task: first, Why: why}, nil
	}
	problem := &Problem{Task: id, Why: why}
	if question == nil {
		problem.Conflicts = merged.Paths()
		err = r.explain(ctx, planner, look, problem)
	}
	return "", problem, err
}

// stepsTo returns the steps that take the branch to the tree. The merge commit has only the resolved
// files, and the rest of the new work follows in a commit of its own, where reviewers see it.
func (r *Round) stepsTo(ctx context.Context, planner Planner, looks []*review.Look, plain merge.Result, tree string) ([]Step, error) {
	reached, err := r.Repo.Tree(ctx, r.Tip)
	if err != nil {
		return nil, err
	}
	method := Skip
	if r.mergesBase() {
		method = Merge
		reached, err = r.withResolved(ctx, plain, tree)
		if err != nil {
			return nil, err
		}
	}
	if reached != tree {
		method = Squash
	}

	var steps []Step
	for _, look := range looks {
		steps = append(steps, Step{Look: look, Method: method, Tree: tree})
	}
	first := &steps[0]
	if reached != tree {
		first.commits = []gitops.NewCommit{{Tree: tree, Message: message.Signed(first.Look.Task)}}
		planner.finishMessages(*first)
	}
	if r.mergesBase() {
		first.commits = slices.Insert(first.commits, 0, r.mergeCommit(first.Look, reached))
	}
	return steps, nil
}

// withResolved returns the merge's tree with each conflicted file as the final tree has it.
func (r *Round) withResolved(ctx context.Context, plain merge.Result, final string) (string, error) {
	store := r.finder().Objects()
	changes, err := store.Changes(ctx, plain.Tree, final)
	if err != nil {
		return "", err
	}
	conflicted := plain.Paths()
	resolved := map[string]objects.Entry{}
	for _, change := range changes {
		if merge.OwnPath(change.Path) != change.Path {
			return final, nil // a file and a folder share a name, and cannot be resolved one by one
		}
		if slices.Contains(conflicted, change.Path) {
			resolved[change.Path] = change.New
		}
	}
	return store.With(ctx, plain.Tree, resolved)
}
