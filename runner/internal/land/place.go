package land

import (
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/landed"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// Placer works out what the branch of a request stands on.
type Placer struct {
	*review.Reviewer
	Request Request
	// Planned has the branches that dry runs would make or move, oldest first.
	Planned []Branch
	// Together puts every named task on the branch.
	Together bool
}

// Place is a branch other than the target, and what it stands on.
type Place struct {
	*review.Reviewer
	// Tip is empty for a new branch, and Made nil.
	Name, Tip string
	Made      *state.MadeBranch
	// Newest is the commit of the target to build on.
	Target, Newest string
	// Beneath has the branches on which this one is stacked, the nearest first.
	Beneath []Branch
	// earlier has the tasks of the branch's earlier rounds, and replaced the record that the next round replaces.
	earlier  []*state.Task
	replaced *state.MadeBranch
}

// On returns the name of the branch on which this one is stacked, or "".
func (p *Place) On() string {
	if len(p.Beneath) == 0 {
		return ""
	}
	return p.Beneath[0].Name
}

// baseBranch returns the branch with which this one is compared in a pull request.
func (p *Place) baseBranch() (name, tip string) {
	if len(p.Beneath) == 0 {
		return p.Target, p.Newest
	}
	return p.Beneath[0].Name, p.Beneath[0].Tip
}

// BuiltOn names the branch on whose tip the next commits are made.
func (p *Place) BuiltOn() string {
	if p.Made != nil {
		return p.Name
	}
	name, _ := p.baseBranch()
	return name
}

// BeneathWith returns the branch beneath this one that has the task, or nil.
func (p *Place) BeneathWith(id state.TaskID) *Branch {
	i := slices.IndexFunc(p.Beneath, func(branch Branch) bool { return slices.Contains(branch.Tasks, id) })
	if i < 0 || p.has(id) {
		return nil
	}
	return &p.Beneath[i]
}

// has reports whether an earlier round has put the task on the branch.
func (p *Place) has(id state.TaskID) bool { return p.Made != nil && slices.Contains(p.Made.Tasks, id) }

func (p *Place) finder() landed.Finder { return landed.Finder{Repo: p.Repo} }

// Place finds the place for the tasks, which share a target and are in the order of landing.
func (p Placer) Place(ctx context.Context, tasks []*state.Task) (*Place, error) {
	place, err := p.open(ctx, tasks[0].Target)
	if err != nil {
		return nil, err
	}
	all := InOrder(slices.Concat(tasks, place.earlier))
	stays := func(parent *state.Task) bool { return !place.has(parent.ID) }
	staysUnlessNamed := func(parent *state.Task) bool { return stays(parent) && !slices.Contains(idsOf(tasks), parent.ID) }
	rules := []func(*state.Task) bool{stays, staysUnlessNamed}
	if p.Together {
		rules = rules[1:]
	}

	var parents []Branch
	for _, rule := range rules {
		parents, err = p.parentBranches(ctx, place, all, rule)
		if err != nil {
			return nil, err
		}
		var found bool
		place.Beneath, found, err = p.stackWith(ctx, place, parents)
		if err != nil {
			return nil, err
		} else if found {
			return place, place.checkNamed(ctx, p.Request, tasks)
		}
	}
	return nil, p.refuseUnrelated(ctx, place, tasks, parents)
}

// open reads the branch as it is, and refuses one that is someone else's.
func (p Placer) open(ctx context.Context, target string) (*Place, error) {
	name := p.Request.Branch
	tips, err := p.TargetTips(ctx, target)
	if err != nil {
		return nil, err
	}
	place := &Place{Reviewer: p.Reviewer, Name: name, Target: target, Newest: tips[0]}
	place.replaced, err = recordOf(p.Store, name)
	if err != nil {
		return nil, err
	}
	existing, err := p.Repo.Refs(ctx, "refs/heads/"+name)
	if err != nil || len(existing) == 0 {
		return place, err
	}
	branch, err := FindMade(ctx, p.Reviewer, name)
	switch {
	case err != nil:
		return nil, err
	case branch == nil && place.replaced != nil && name != target:
		return nil, RefuseReplaced(ctx, p.Repo, name)
	case branch == nil || name == target:
		return nil, state.Refuse("the branch %s already exists", strings.TrimPrefix(existing[0].Name, "refs/heads/")).WithHint("choose another name")
	}
	place.Tip = branch.Tip
	place.Made = &branch.MadeBranch
	for _, id := range branch.Tasks {
		task, err := p.Store.Task(id)
		if err != nil {
			return nil, err
		}
		if task.Target != target && task.Published != nil && task.Published.Branch == name {
			return nil, state.Refuse("%s has task %s, which is for %s", name, id, task.Target).WithHint("choose another name")
		}
		place.earlier = append(place.earlier, task)
	}
	// Where the target and its upstream have parted, the branch stays with the one that it is built on.
	if len(tips) > 1 && branch.Base != "" {
		for _, tip := range slices.Backward(tips) {
			if holds, err := p.Repo.IsAncestor(ctx, branch.Base, tip); err != nil {
				return nil, err
			} else if holds {
				place.Newest = tip
			}
		}
	}
	return place, nil
}

func idsOf(tasks []*state.Task) (ids []state.TaskID) {
	for _, task := range tasks {
		ids = append(ids, task.ID)
	}
	return ids
}
