package landed

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
)

// maxCommitsTried bounds how many of a task's newest commits are tried for having landed.
const maxCommitsTried = 20

// Step is a part of a task's work: from the tree From to the task's snapshot.
type Step struct {
	From string
	// Commits lists the task's commits in the step, oldest first, and CommitsFrom
	// is the tree before them. From may have uncommitted work on top of that.
	Commits     []gitops.Commit
	CommitsFrom string
}

// progress is how far a task's work has landed.
type progress struct {
	// whole is all that the review shows.
	whole Step
	last  landedPoint
}

func (f Finder) progressOf(ctx context.Context, work Work, tips []string) (progress, error) {
	baseTree, err := f.Repo.Tree(ctx, work.Base)
	if err != nil {
		return progress{}, err
	}
	commits, err := f.Commits(ctx, work)
	if err != nil {
		return progress{}, err
	}
	found := progress{
		whole: Step{From: baseTree, Commits: commits, CommitsFrom: baseTree},
		last:  landedPoint{commit: work.Base, head: work.Base},
	}
	if targetMoved(work, tips) {
		found.last, err = f.lastLanding(ctx, work, tips)
	}
	return found, err
}

func targetMoved(work Work, tips []string) bool {
	return slices.ContainsFunc(tips, func(tip string) bool { return tip != work.Base })
}

// place returns where a commit is among the task's, or -1.
func (p progress) place(commit string) int {
	return slices.IndexFunc(p.whole.Commits, func(c gitops.Commit) bool { return c.ID == commit })
}

// rest returns the step that follows the last landing.
func (p progress) rest() Step {
	step := p.whole
	step.From = cmp.Or(p.last.tree, step.From)
	if i := p.place(p.last.head); i >= 0 {
		step.CommitsFrom = step.Commits[i].Tree
		step.Commits = step.Commits[i+1:]
	}
	return step
}

// Guess returns the step that has yet to land if contents are believed, so that
// copies made by hand count. It can mistake someone else's equal change for the task's.
func (f Finder) Guess(ctx context.Context, work Work, tips []string) (Step, error) {
	known, err := f.progressOf(ctx, work, tips)
	if err != nil {
		return Step{}, err
	}
	return f.guess(ctx, known, work, tips)
}

func (f Finder) guess(ctx context.Context, known progress, work Work, tips []string) (Step, error) {
	if !targetMoved(work, tips) {
		return known.whole, nil
	}
	all, err := f.landedAfter(ctx, work.Task, known.last, work.Tree, tips)
	if err != nil || all {
		return Step{From: work.Tree}, err
	}

	commits := known.whole.Commits
	oldest := max(known.place(known.last.head)+1, len(commits)-maxCommitsTried)
	for _, commit := range slices.Backward(commits[oldest:]) {
		copied, err := f.landedAfter(ctx, work.Task, known.last, commit.Tree, tips)
		if err != nil {
			return Step{}, err
		}
		if copied {
			known.last = landedPoint{tree: commit.Tree, commit: commit.ID, head: commit.ID}
			break
		}
	}

	saved := work.Lineage.Saved
	if saved.Snapshot == "" || saved.Tree == work.Tree || known.place(saved.Head) < known.place(known.last.head) {
		return known.rest(), nil
	}
	moved, err := f.Repo.Merge3(ctx, saved.Base, work.Base, saved.Tree) // the base may have moved since
	if err != nil || !moved.Clean() {
		return known.rest(), err
	}
	copied, err := f.landedAfter(ctx, work.Task, known.last, moved.Tree, tips)
	if copied {
		known.last = landedPoint{tree: moved.Tree, head: saved.Head}
	}
	return known.rest(), err
}
