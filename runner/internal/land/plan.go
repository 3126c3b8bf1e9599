// Package land puts tasks' work on a branch, and brings a branch's work into a
// task. All is worked out on trees first, so a refusal has changed nothing.
package land

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/review"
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
)

// Step is one task's part of a landing.
type Step struct {
	Look   *review.Look
	Method Method
	// Tree is the branch's once the task has landed.
	Tree string
	// forward is the worker's own commit to move on to, before any of the commits are made.
	forward string
	commits []gitops.NewCommit
}

// Additions returns what each of the steps adds to the history.
func Additions(steps []Step) []Addition {
	additions := make([]Addition, len(steps))
	for i, step := range steps {
		if step.Method == Keep {
			additions[i].Commits = []string{step.Look.Head}
		}
		for _, commit := range step.commits {
			additions[i].Trees = append(additions[i].Trees, commit.Tree)
		}
	}
	return additions
}

// Trailer marks a commit as a task's.
func Trailer(id state.TaskID) string { return "Deckent-Task: " + string(id) }

// Plan works out the steps that land the looks, in order, on the commit tip.
func Plan(ctx context.Context, reviewer *review.Reviewer, tip string, looks []*review.Look, squash bool) ([]Step, error) {
	tree, err := reviewer.Repo.Tree(ctx, tip)
	if err != nil {
		return nil, err
	}
	p := planner{reviewer: reviewer, repo: reviewer.Repo, tip: tip, tree: tree, head: tip, squash: squash}
	steps := make([]Step, len(looks))
	for i, look := range looks {
		if steps[i], err = p.step(ctx, look); err != nil {
			return nil, err
		}
		if p.tree = steps[i].Tree; steps[i].Method != Skip {
			p.head = ""
		}
	}
	return steps, nil
}

type planner struct {
	reviewer *review.Reviewer
	repo     *gitops.Repo
	tip      string
	// tree is the branch's so far, and head its commit while that is still the tip.
	tree, head string
	squash     bool
}

func (p *planner) step(ctx context.Context, look *review.Look) (Step, error) {
	task := look.Task
	pending, err := p.reviewer.Pending(ctx, look, p.tip)
	if err != nil {
		return Step{}, err
	}
	merged, err := p.repo.Merge3(ctx, pending.From, p.tree, look.Tree)
	if err != nil {
		return Step{}, err
	} else if !merged.Clean() {
		return Step{}, &review.ConflictError{Task: task.ID, Paths: merged.Conflicts}
	}
	step := Step{Look: look, Method: Skip, Tree: merged.Tree}
	if merged.Tree == p.tree {
		return step, nil
	}

	step.Method = Squash
	reached := p.tree
	if !p.squash && len(pending.Commits) > 0 {
		if reached, err = p.carryCommits(ctx, &step, pending); err != nil {
			return step, err
		}
	}
	if reached != merged.Tree {
		step.commits = append(step.commits, gitops.NewCommit{Tree: merged.Tree, Message: task.Title})
	}
	for i := range step.commits {
		step.commits[i].Trailer = Trailer(task.ID)
	}
	return step, nil
}

// carryCommits keeps or replays the worker's commits if that brings nothing but
// the reviewed work along, and returns the tree that they reach.
func (p *planner) carryCommits(ctx context.Context, step *Step, pending review.Pending) (string, error) {
	look := step.Look
	committed, err := p.repo.Merge3(ctx, pending.CommitsFrom, p.tree, look.Head)
	if err != nil || !committed.Clean() {
		return p.tree, err
	}
	if leaks, err := look.Checkout.TouchesPrivate(ctx, p.tip, look.Head); err != nil || leaks {
		return p.tree, err
	}

	brought, err := p.keepable(ctx, look, pending)
	if err != nil {
		return "", err
	}
	if len(brought) > 0 {
		step.Method = Keep
		straight := !slices.ContainsFunc(brought, func(c gitops.Commit) bool { return len(c.Parents) != 1 })
		if straight && brought[len(brought)-1].Parents[0] == p.head && brought[0].Tree == committed.Tree {
			step.forward = look.Head
		} else {
			step.commits = []gitops.NewCommit{{Tree: committed.Tree, Merges: look.Head, Message: "Merge task " + string(look.Task.ID) + ": " + look.Task.Title}}
		}
		return committed.Tree, nil
	}

	copies, err := replay(ctx, p.repo, pending.Commits, p.tree, committed.Tree)
	if err != nil || len(copies) == 0 {
		return p.tree, err
	}
	step.Method, step.commits = Replay, copies
	return committed.Tree, nil
}

// keepable returns the worker's commits, newest first, if they can keep their
// ids: they bring no other commit along, and lack neither hooks nor signatures.
func (p *planner) keepable(ctx context.Context, look *review.Look, pending review.Pending) ([]gitops.Commit, error) {
	if contained, err := p.repo.IsAncestor(ctx, look.Base, p.tip); err != nil || !contained {
		return nil, err
	}
	if missing, err := look.Checkout.MissingHooks(ctx); err != nil || missing != "" {
		return nil, err
	}
	if unsigned, err := p.repo.LacksSignatures(ctx, p.tip, look.Head); err != nil || unsigned {
		return nil, err
	}
	brought, err := p.repo.Commits(ctx, []string{look.Head}, []string{p.tip})
	if len(brought) != len(pending.Commits) || slices.ContainsFunc(brought, func(c gitops.Commit) bool { return c.Internal }) {
		return nil, err
	}
	return brought, err
}

// replay applies the commits one by one, leaving out merges and those that add
// nothing. It returns none if one conflicts, or if they do not end in the goal.
func replay(ctx context.Context, repo *gitops.Repo, commits []gitops.Commit, tree, goal string) ([]gitops.NewCommit, error) {
	var copies []gitops.NewCommit
	for _, commit := range commits {
		if len(commit.Parents) != 1 {
			continue
		}
		merged, err := repo.Merge3(ctx, commit.Parents[0], tree, commit.Tree)
		if err != nil || !merged.Clean() {
			return nil, err
		}
		if merged.Tree != tree {
			tree, copies = merged.Tree, append(copies, gitops.NewCommit{Tree: merged.Tree, Like: commit.ID})
		}
	}
	if tree != goal {
		return nil, nil
	}
	return copies, nil
}
