package pulls

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// checkParents refuses tasks that are built on work for which no one branch can be the base.
func (p *Publisher) checkParents(ctx context.Context, b *Branch) error {
	all, err := p.allBranches()
	if err != nil {
		return err
	}
	needed, err := p.neededBy(ctx, b)
	if err != nil {
		return err
	}
	together, err := p.withAllParents(ctx, b)
	if err != nil {
		return err
	}
	id := b.Tasks[0].ID
	var top *Branch
	for _, task := range needed {
		parent := all.find(branchName(task))
		switch {
		case slices.Contains(p.failed, task.ID) && (parent == nil || !isActive(parent.Pull())):
			return state.Refuse("task %s waits for %s, which was not published", id, task.ID)
		case parent == nil || parent.Pull() == nil || parent.is(state.PullMerged):
			return state.Refuse("task %s is built on %s, which has no pull request", id, task.ID).
				WithHint("publish them together, with 'git deckent pr %s'", together.typed())
		case parent.is(state.PullClosed):
			return state.Refuse("task %s is built on %s, whose pull request has been closed", id, task.ID).
				WithHint("reopen that, or open a new one with 'git deckent pr %s --again'", task.ID)
		case p.isFork():
			return state.Refuse("task %s is built on %s, and a fork's branch cannot be the base of a pull request", id, task.ID).
				WithHint("run this again once that is merged, or put them in one pull request with 'git deckent pr %s --single'", together.typed())
		case top == nil, all.standsOn(parent, top):
			top = parent
		case top != parent && !all.standsOn(top, parent):
			return state.Refuse("task %s is built on both %s and %s, and a pull request has only one base", id, top.Name, parent.Name).
				WithHint("run 'git deckent pr %s' again once they are merged", id)
		}
	}
	return nil
}

// withAllParents returns the branch's tasks with those that they need, and those that these need in turn.
func (p *Publisher) withAllParents(ctx context.Context, b *Branch) (*Branch, error) {
	needed, err := p.neededBy(ctx, b)
	if err != nil || len(needed) == 0 {
		return b, err
	}
	return p.withAllParents(ctx, &Branch{Tasks: runner.InLandingOrder(slices.Concat(needed, b.Tasks))})
}

// neededBy lists the tasks on other branches whose work the branch needs, and the target lacks.
func (p *Publisher) neededBy(ctx context.Context, b *Branch) (needed []*state.Task, err error) {
	seen := b.IDs()
	for _, task := range b.Tasks {
		for _, work := range task.Lineage.Needed() {
			if work.Task == "" || slices.Contains(seen, work.Task) {
				continue
			}
			seen = append(seen, work.Task)
			parent, err := p.task(work.Task)
			if err != nil {
				return nil, err
			}
			if pull := parent.PullRequest; pull != nil && pull.State == state.PullMerged && !p.isTaskStranded(ctx, parent) {
				continue
			} else if isActive(pull) {
				needed = append(needed, parent)
			} else if view := p.Runner.View(ctx, parent); !view.Landed && view.Size.Files > 0 {
				needed = append(needed, parent)
			}
		}
	}
	return runner.InLandingOrder(needed), nil
}
