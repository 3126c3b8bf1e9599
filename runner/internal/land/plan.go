// Package land puts tasks' work on a branch, and brings a branch's work into a
// task. All is worked out on trees first, so a refusal has changed nothing.
package land

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/merge"
	"github.com/git-deckent/git-deckent/internal/inert"
	"github.com/git-deckent/git-deckent/internal/landed"
	"github.com/git-deckent/git-deckent/internal/obstacle"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/message"
	"github.com/git-deckent/git-deckent/state"
)

// Method is how a task's work gets into the history.
type Method string

// The methods.
const (
	Keep   Method = "keep"   // the worker's commits as they are
	Replay Method = "replay" // copies of them
	Squash Method = "squash" // one commit
	Skip   Method = "skip"   // nothing is left to land
	Merge  Method = "merge"  // all that is new comes with the merge of a newer base
)

// Step is one task's part of a landing.
type Step struct {
	Look   *review.Look
	Method Method
	// Tree is the branch's once the task has landed.
	Tree string
	// TakesBack lists the files that change although the review does not show
	// them, because the task has taken back what it landed there before.
	TakesBack []string
	// Own is the snapshot less what the branch has of it from someone else, or empty if that is nothing.
	Own string
	// Stacked is the task as it stands, if Look is its work from before it was stacked. GoBack is then the standing that has that work.
	Stacked *review.Look
	GoBack  *state.Standing
	// Differs lists the files in which that work does not land as the stacked work would have.
	Differs []string
	// WhySquashed is set if the worker's commits stay behind because of their messages.
	WhySquashed *state.Message
	// Carried has the worker's commits that are kept or copied, oldest first.
	Carried []gitops.Commit
	// forward is the worker's own commit to move on to, before any of the commits are made.
	forward string
	commits []gitops.NewCommit
}

// Planner works out a landing on the commit Tip, for the branch Onto.
type Planner struct {
	Request
	Finder   landed.Finder
	Reviewer *review.Reviewer
	// Merger follows the attributes of Tip, so no task's own decide anything.
	Merger    *merge.Merger
	Tip, Onto string
	// TreesOnly is for a trial, which makes no commits.
	TreesOnly bool
	// ForPull is true if a forge will read the commits' messages.
	ForPull bool
	// Rebased is true if the branch has older copies of the workers' commits, which must not come a second time.
	Rebased bool

	// tree is the branch's so far, and head its commit while that is still the tip.
	tree, head string
}

// Plan works out the steps that land the looks, in order. It leaves out each
// task that has a problem, with all that are built on it, and so finds every problem.
func (p Planner) Plan(ctx context.Context, looks []*review.Look) (steps []Step, problems []Problem, err error) {
	p.head = p.Tip
	p.tree, err = p.Finder.Repo.Tree(ctx, p.Tip)
	if err != nil {
		return nil, nil, err
	}
	var out []state.TaskID
	for _, look := range looks {
		id := look.Task.ID
		if builtOnAny(look.Task, out) {
			slog.Debug("landing plan", "task", id, "leftOut", "it is built on a task that is left out")
			out = append(out, id)
			continue
		}
		step, problem, err := p.planOne(ctx, look, steps)
		if err != nil {
			return nil, nil, err
		}
		if problem != nil {
			slog.Debug("landing plan", "task", id, "leftOut", problem.Why)
			out = append(out, id)
			problems = append(problems, *problem)
			continue
		}
		slog.Debug("landing plan", "task", id, "onto", p.Onto, "method", step.Method, "tree", step.Tree)
		steps = append(steps, step)
		if step.Method != Skip {
			p.tree = step.Tree
			p.head = ""
		}
	}
	return steps, problems, nil
}

// planOne works out the step of a task that lands after the earlier steps, or else its problem.
func (p Planner) planOne(ctx context.Context, present *review.Look, earlier []Step) (Step, *Problem, error) {
	id := present.Task.ID
	look, goBack, err := p.workToLand(ctx, present, earlier)
	if refusal := new(state.Refusal); errors.As(err, &refusal) {
		return Step{}, &Problem{Task: id, Why: refusal}, nil
	} else if err != nil {
		return Step{}, nil, err
	}
	merged, question, err := p.merge(ctx, p.Finder, p.Merger, look, p.tree, p.Tip)
	if err == nil && !merged.Clean() && present.Task.Lineage.Stacking != nil {
		merged.Result, err = p.resolveAsBefore(ctx, merged.Result, look, present)
	}
	if err != nil {
		return Step{}, nil, err
	}

	if why := p.whyRefused(id, merged, question); why != nil {
		problem := &Problem{Task: id, Why: why}
		if question == nil {
			problem.Conflicts = merged.Paths()
			problem.Resolvable = HasAgent(look.Task)
		}
		if question == nil && goBack != nil { // an update would keep the tasks beneath it
			problem.Why = why.WithHint("have its agent resolve that with '%s'", p.ResolveCommand()).Because(obstacle.Remedies{obstacle.Resolve.For()})
			problem.Resolvable = false
		}
		return Step{}, problem, nil
	}
	step, err := p.step(ctx, look, merged, goBack != nil)
	if err != nil || goBack == nil {
		return step, nil, err
	}
	step.Stacked = present
	step.GoBack = goBack
	if !p.TreesOnly {
		step.Differs, err = p.differences(ctx, step)
	}
	return step, nil, err
}

// whyRefused says why a merge may not land, or returns nil.
func (p Planner) whyRefused(id state.TaskID, merged landed.Merged, question *state.Refusal) *state.Refusal {
	if question != nil {
		onlyNew := p.Request
		again := p.Request
		onlyNew.OnlyNew = true
		again.Again = true
		question = obstacle.Offer(question, obstacle.LandOnlyNew.For(), obstacle.LandAgain.For())
		return question.WithHint("land what it has changed since then with '%s', or what its review shows with '%s'", onlyNew.Command(id), again.Command(id))
	}
	if merged.Clean() {
		return nil
	}
	refusal := state.Refuse("task %s conflicts with what lands before it, in %s", id, Names(merged.Paths()))
	if dropped := discarded(merged.Result); len(dropped) == len(merged.Conflicts) {
		refusal = state.Refuse("a merge driver of %s would discard what task %s has changed in %s", p.Onto, id, Names(dropped))
	}
	return obstacle.Offer(refusal, obstacle.UpdateResolve.For(id)).WithHint("work on it with '%s'", p.UpdateCommand(id, "")+" --resolve")
}

func discarded(result merge.Result) []string {
	var paths []string
	for _, conflict := range result.Conflicts {
		if conflict.Discarded {
			paths = append(paths, conflict.Path)
		}
	}
	return paths
}

func (p Planner) step(ctx context.Context, look *review.Look, merged landed.Merged, wentBack bool) (step Step, err error) {
	step = Step{Look: look, Method: Skip, Tree: merged.Tree}
	if merged.Tree == p.tree {
		return step, nil
	}
	if p.TreesOnly {
		step.Method = Squash
		return step, nil
	}
	step.TakesBack, err = p.takenBack(ctx, look, merged)
	if err != nil {
		return step, err
	}
	step.Own, err = p.Finder.OwnPart(ctx, workOf(look), merged, p.tree)
	if err != nil {
		return step, err
	}

	step.Method = Squash
	reached := p.tree
	if !p.Squash && len(merged.Step.Commits) > 0 {
		reached, err = p.carryCommits(ctx, &step, merged.Step, wentBack)
		if err != nil {
			return step, err
		}
	}
	if reached != merged.Tree {
		step.commits = append(step.commits, gitops.NewCommit{Tree: merged.Tree, Message: message.Signed(look.Task)})
	}
	p.finishMessages(step)
	return step, nil
}

// finishMessages gives each of the step's new commits its trailer, and the message as it is to land.
func (p Planner) finishMessages(step Step) {
	for i := range step.commits {
		commit := &step.commits[i]
		commit.Trailer = landed.Trailer(step.Look.Task.ID)
		if p.Message != "" {
			commit.Message = message.Plain(p.Message)
			continue
		}
		if commit.Merges != "" {
			commit.Message = message.Harmless(commit.Message) // it has the title
		}
		if p.ForPull {
			commit.Message = inert.Text(commit.Message)
		}
	}
}

// takenBack lists the files that the merged step changes and the review does not.
func (p Planner) takenBack(ctx context.Context, look *review.Look, merged landed.Merged) ([]string, error) {
	if merged.Step.From == merged.Whole.From {
		return nil, nil
	}
	inStep, err := changedPaths(ctx, p.Finder.Objects(), merged.Step.From, look.Tree)
	if err != nil {
		return nil, err
	}
	shown, err := changedPaths(ctx, p.Finder.Objects(), look.Base, look.Tree)
	return slices.DeleteFunc(inStep, func(path string) bool { return slices.Contains(shown, path) }), err
}
