package land

import (
	"context"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// A pull request shows the step from the newest commit that its two branches share. For that to be
// the tasks' reviews, the branch must have the base on which they stand now, and nothing that its base has dropped.

// NextRound works out where a round with the looks starts, and whether it must merge a newer base.
func (p *Place) NextRound(ctx context.Context, looks []*review.Look) (*Round, error) {
	_, baseTip := p.baseBranch()
	round := &Round{Place: p, Start: baseTip, Merged: baseTip, Base: baseTip, oldBase: baseTip}
	if p.Made == nil {
		return round, nil
	}
	forks, err := p.Repo.MergeBases(ctx, p.Tip, baseTip)
	if err != nil {
		return nil, err
	} else if len(forks) == 0 {
		name, _ := p.baseBranch()
		return nil, state.Refuse("%s and %s have no history in common", p.Name, name).WithHint("choose another name")
	}
	if forks[0] == p.Tip {
		return round, nil // it has been merged, and only moves on
	}
	round.Start = p.Tip
	round.Merged = p.Tip
	round.oldBase = forks[0]

	round.wasSquashed, err = p.branch().mergedInto(ctx, p.finder(), baseTip)
	if err != nil || round.wasSquashed {
		return round, err
	}
	if dropped, err := p.droppedBase(ctx, forks[0]); err != nil || dropped != "" {
		round.oldBase = dropped
		round.wasDropped = true
		return round, err
	}
	round.Base, err = p.baseFor(ctx, looks, forks[0])
	return round, err
}

func (p *Place) branch() Branch { return Branch{MadeBranch: *p.Made, Tip: p.Tip} }

// baseFor returns the commit of the base that the looks need. That is fork if the branch has all of it.
func (p *Place) baseFor(ctx context.Context, looks []*review.Look, fork string) (string, error) {
	_, baseTip := p.baseBranch()
	base := fork
	for _, look := range looks {
		if base == baseTip {
			break
		}
		if needsAll, err := p.needsBaseTip(ctx, look, looks); err != nil || needsAll {
			return baseTip, err
		}
		shared, err := p.Repo.MergeBases(ctx, look.Base, baseTip)
		if err != nil {
			return "", err
		}
		for _, commit := range shared {
			if known, err := p.Repo.IsAncestor(ctx, commit, base); err != nil {
				return "", err
			} else if known {
				continue
			}
			if follows, err := p.Repo.IsAncestor(ctx, base, commit); err != nil || !follows {
				return baseTip, err
			}
			base = commit
		}
	}
	return base, nil
}

// needsBaseTip reports whether the look is built on other tasks' work that is newer than what the branch has.
// History cannot tell, since a task has that work as a snapshot.
func (p *Place) needsBaseTip(ctx context.Context, look *review.Look, looks []*review.Look) (bool, error) {
	for _, work := range look.Task.Lineage.Inherited {
		if p.has(work.Task) || lookOf(looks, work.Task) != nil {
			continue
		}
		if arrived, err := hasArrived(ctx, p.Reviewer, work, []string{p.Tip}); err != nil || !arrived {
			return true, err
		}
	}
	if p.On() == "" {
		return false, nil
	}
	last, err := p.branch().lastRound(ctx, p.finder(), look.Task)
	return last == nil || last.Base != look.Base, err
}

func tasksIn(looks []*review.Look) (tasks []*state.Task) {
	for _, look := range looks {
		tasks = append(tasks, look.Task)
	}
	return tasks
}
