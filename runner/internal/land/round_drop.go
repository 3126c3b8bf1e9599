package land

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// droppedBase returns what the branch is built on if its base now lacks those commits, as after a squash or a rebase.
// It returns "" if someone has merged the new base in since, which makes fork a commit that the old one lacks.
func (p *Place) droppedBase(ctx context.Context, fork string) (string, error) {
	old := p.Made.Base
	if old == "" || old == fork {
		return "", nil
	}
	// The user may have reset the branch to before it took that base in.
	if holds, err := p.Repo.IsAncestor(ctx, old, p.Tip); err != nil || !holds {
		return "", err
	}
	if follows, err := p.Repo.IsAncestor(ctx, fork, old); err != nil || follows {
		return old, err
	}
	if p.On() == "" {
		return "", nil
	}
	// To merge the target in is not to merge the rewritten branch beneath.
	if onTarget, err := p.Repo.IsAncestor(ctx, fork, p.Newest); err != nil || !onTarget {
		return "", err
	}
	shared, err := p.Repo.MergeBases(ctx, old, fork)
	if err != nil || len(shared) != 1 || shared[0] == old {
		return "", err
	}
	both, err := p.Repo.Merge3(ctx, shared[0], old, fork)
	if err != nil || !both.Clean() {
		return "", err
	}
	return p.Repo.CommitTree(ctx, both.Tree, "Trial merge of a base", old, fork)
}

// checkDrop refuses to take the old base out of the branch where that could lose work. The branch would keep
// its commits without their changes, so that once it is merged, git would never bring those in.
func (p *Place) checkDrop(ctx context.Context, request Request, looks []*review.Look) error {
	name, baseTip := p.baseBranch()
	if arrived, err := (Branch{Tip: p.Made.Base}).mergedInto(ctx, p.finder(), baseTip); err != nil {
		return err
	} else if !arrived {
		if holder, err := p.holderOfOldBase(ctx); err != nil {
			return err
		} else if holder != "" {
			request.Branch, err = freeName(ctx, p.Repo, p.Name)
			refusal := state.Refuse("%s has commits of %s that %s lacks", p.Name, holder, name)
			return cmp.Or[error](err, refusal.WithHint("land on a new branch with '%s'", request.Command(idsOf(tasksIn(looks))...)))
		}
	}
	with := slices.Concat(p.Made.Tasks, idsOf(tasksIn(looks)))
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
	_, baseTip := p.baseBranch()
	if onTarget, err := p.finder().BuiltOnUpstream(ctx, p.Made.Base, baseTip, p.Newest); err != nil || onTarget {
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
	if merged, err := (Branch{Tip: tips[0]}).mergedInto(ctx, p.finder(), baseTip); err != nil || merged {
		return "", err
	}
	return name, nil
}
