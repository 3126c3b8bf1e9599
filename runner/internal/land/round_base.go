package land

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// A pull request shows the step from the newest commit that its two branches share. For that to be
// the tasks' reviews, the branch must have the base on which they stand now, and nothing that its base has dropped.

// NextRound works out where a round with the looks starts, and whether it must merge a newer base.
func (p *Place) NextRound(ctx context.Context, looks []*review.Look) (*Round, error) {
	_, ground := p.ground()
	round := &Round{Place: p, Start: ground, Merged: ground, Base: ground, oldBase: ground}
	if p.Made == nil {
		return round, nil
	}
	forks, err := p.Repo.MergeBases(ctx, p.Tip, ground)
	if err != nil {
		return nil, err
	} else if len(forks) == 0 {
		name, _ := p.ground()
		return nil, state.Refuse("%s and %s have no history in common", p.Name, name).WithHint("choose another name")
	}
	if forks[0] == p.Tip {
		return round, nil // it has been merged, and only moves on
	}
	round.Start = p.Tip
	round.Merged = p.Tip
	round.oldBase = forks[0]

	round.wasSquashed, err = p.branch().mergedInto(ctx, p.finder(), ground)
	if err != nil || round.wasSquashed {
		return round, err
	}
	if dropped, err := p.baseWasDropped(ctx, forks[0]); err != nil || dropped {
		round.oldBase = p.Made.Base
		round.wasDropped = true
		return round, err
	}
	round.Base, err = p.baseFor(ctx, looks, forks[0])
	return round, err
}

func (p *Place) branch() Branch { return Branch{MadeBranch: *p.Made, Tip: p.Tip} }

// baseWasDropped reports whether the branch is built on commits that its base lacks, as after a squash or a rebase.
// It is not if someone has merged the new base in since, which makes fork a commit that the old one lacks.
func (p *Place) baseWasDropped(ctx context.Context, fork string) (bool, error) {
	if p.Made.Base == "" || p.Made.Base == fork {
		return false, nil
	}
	// The user may have reset the branch to before it took that base in.
	if holds, err := p.Repo.IsAncestor(ctx, p.Made.Base, p.Tip); err != nil || !holds {
		return false, err
	}
	return p.Repo.IsAncestor(ctx, fork, p.Made.Base)
}

// checkDrop refuses to take the old base out of the branch where that could lose work. The branch would keep
// its commits without their changes, so that once it is merged, git would never bring those in.
func (p *Place) checkDrop(ctx context.Context, request Request, looks []*review.Look) error {
	name, ground := p.ground()
	if arrived, err := (Branch{Tip: p.Made.Base}).mergedInto(ctx, p.finder(), ground); err != nil {
		return err
	} else if !arrived {
		if holder, err := p.holderOfOldBase(ctx); err != nil {
			return err
		} else if holder != "" {
			request.Branch, err = p.freeName(ctx)
			refusal := state.Refuse("%s has commits of %s that %s lacks", p.Name, holder, name)
			return cmp.Or[error](err, refusal.WithHint("land on a new branch with '%s'", request.Command(idsOf(tasksOf(looks))...)))
		}
	}
	with := slices.Concat(p.Made.Tasks, idsOf(tasksOf(looks)))
	for _, task := range p.earlier {
		if lookOf(looks, task.ID) != nil {
			continue // it has been admitted
		}
		if err := p.CheckInherited(ctx, request, task, with); err != nil {
			return err
		}
	}
	return nil
}

// holderOfOldBase names an unmerged branch that still has the commits which the base has dropped, or returns "".
func (p *Place) holderOfOldBase(ctx context.Context) (string, error) {
	_, ground := p.ground()
	if onTarget, err := p.finder().BuiltOnUpstream(ctx, p.Made.Base, ground, p.Newest); err != nil || onTarget {
		return p.Target, err
	}
	name := cmp.Or(p.Made.On, p.Made.Target)
	tips, err := p.TargetTips(ctx, name)
	if err != nil || len(tips) == 0 {
		return "", err
	}
	if holds, err := p.Repo.IsAncestor(ctx, p.Made.Base, tips[0]); err != nil || !holds {
		return "", err
	}
	// Its later rounds may have replaced that work before it was merged.
	if merged, err := (Branch{Tip: tips[0]}).mergedInto(ctx, p.finder(), ground); err != nil || merged {
		return "", err
	}
	return name, nil
}

// baseFor returns the commit of the base that the looks need. That is fork if the branch has all of it.
func (p *Place) baseFor(ctx context.Context, looks []*review.Look, fork string) (string, error) {
	_, ground := p.ground()
	base := fork
	for _, look := range looks {
		if base == ground {
			break
		}
		if needsAll, err := p.needsGround(ctx, look, looks); err != nil || needsAll {
			return ground, err
		}
		shared, err := p.Repo.MergeBases(ctx, look.Base, ground)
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
				return ground, err
			}
			base = commit
		}
	}
	return base, nil
}

// needsGround reports whether the look is built on other tasks' work that is newer than what the branch has.
// History cannot tell, since a task has that work as a snapshot.
func (p *Place) needsGround(ctx context.Context, look *review.Look, looks []*review.Look) (bool, error) {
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

func tasksOf(looks []*review.Look) (tasks []*state.Task) {
	for _, look := range looks {
		tasks = append(tasks, look.Task)
	}
	return tasks
}
