package land

import (
	"context"
	"fmt"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/merge"
	"github.com/git-deckent/git-deckent/internal/landed"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// Round is one landing on a branch other than the target.
type Round struct {
	*Place
	// Start is the commit on which the round's first one is made. Merged is Start with
	// the newer base merged in, if there is one. It only stands in for the real merge commit.
	Start, Merged string
	// Base is the newest commit of the target, or of the branch beneath, that the branch has after the round.
	Base    string
	oldBase string
	// wasSquashed is true if Base has all that the branch holds, and wasDropped if it lacks oldBase.
	wasSquashed, wasDropped bool
}

func (r *Round) mergesBase() bool { return r.Base != r.oldBase }

// Plan is [Planner.Plan] for the round. The first step also has the merge of a newer base.
func (r *Round) Plan(ctx context.Context, planner Planner, looks []*review.Look) ([]Step, []Problem, error) {
	if len(looks) == 0 {
		return nil, nil, nil
	}
	merged, err := r.mergeBase(ctx, planner, looks)
	if err != nil {
		return nil, nil, err
	}
	planner.Tip = r.Merged
	if r.Start == r.Tip && !r.wasSquashed {
		planner.Holder = r.Name
		planner.Rebased = r.mergesBase() && slices.ContainsFunc(looks, func(look *review.Look) bool { return r.has(look.Task.ID) })
		if fits, err := r.lastRoundsFit(ctx, looks); err != nil {
			return nil, nil, err
		} else if !fits || !merged.Clean() {
			return r.refit(ctx, planner, looks, merged)
		}
	}

	steps, problems, err := planner.Plan(ctx, looks)
	isIdle := !slices.ContainsFunc(steps, func(step Step) bool { return step.Method != Skip })
	for i := 0; err == nil && i < len(problems); i++ {
		if len(problems[i].Conflicts) > 0 && isIdle {
			err = r.explain(ctx, planner, lookOf(looks, problems[i].Task), &problems[i])
		}
	}
	if err != nil || len(steps) == 0 || !r.mergesBase() || isIdle && r.wasSquashed {
		return steps, problems, err
	}
	first := &steps[0]
	first.commits = slices.Insert(first.commits, 0, r.mergeCommit(first.Look, merged.Tree))
	if first.Method == Skip {
		first.Method = Merge
	}
	return steps, problems, nil
}

// mergeBase merges the newer base into the branch's tree, and makes the commit that stands in for that.
func (r *Round) mergeBase(ctx context.Context, planner Planner, looks []*review.Look) (merged merge.Result, err error) {
	if !r.mergesBase() {
		return merged, nil
	}
	if r.wasDropped {
		if err := r.checkDrop(ctx, planner.Request, looks); err != nil {
			return merged, err
		}
	}
	if r.wasSquashed {
		merged.Tree, err = r.Repo.Tree(ctx, r.Base)
	} else {
		merged, err = planner.Merger.Trees(ctx, r.oldBase, r.Base, r.Tip)
	}
	if err != nil {
		return merged, err
	}
	r.Merged, err = r.Repo.CommitTree(ctx, merged.Tree, "Trial merge of a base", r.Tip, r.Base)
	return merged, err
}

// mergeCommit returns the commit that merges the newer base. Its subject is git's own, which commit linters let through.
func (r *Round) mergeCommit(look *review.Look, tree string) gitops.NewCommit {
	name, _ := r.baseBranch()
	return gitops.NewCommit{
		Tree: tree, Merges: r.Base, Trailer: landed.Trailer(look.Task.ID),
		Message: fmt.Sprintf("Merge branch '%s' into %s", name, r.Name),
	}
}

// Record adds to a landing what it changes in the records of the branch and its tasks.
func (r *Round) Record(landing *state.Landing, steps []Step) {
	landing.Made = r.MadeAfter(steps, landing.After)
	landing.MadeBefore = r.replaced
	for i, step := range steps {
		landing.Tasks[i].Published = r.Published(step)
		landing.Tasks[i].PublishedBefore = step.Look.Task.Published
	}
}

// MadeAfter returns the branch's record once the steps have taken it to tip.
func (r *Round) MadeAfter(steps []Step, tip string) *state.MadeBranch {
	made := &state.MadeBranch{Name: r.Name, First: tip, Target: r.Target, On: r.On(), Base: r.Base}
	if r.Made != nil {
		made.First = r.Made.First
		made.Tasks = slices.Clone(r.Made.Tasks)
	}
	for _, step := range steps {
		if id := step.Look.Task.ID; step.Method != Skip && !r.has(id) {
			made.Tasks = append(made.Tasks, id)
		}
	}
	return made
}

// Published returns what the step's task is to record, or nil if none of its work is on the branch.
func (r *Round) Published(step Step) *state.Published {
	if step.Method == Skip && !r.has(step.Look.Task.ID) {
		return nil
	}
	return &state.Published{Branch: r.Name, On: r.On(), Tree: step.Look.Tree}
}
