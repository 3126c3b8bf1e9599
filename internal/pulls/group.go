package pulls

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// group shares the publisher's tasks out among the branches to publish, parents first.
// It returns an outcome for each pull request that has ended, and is left as it is.
func (p *Publisher) group(ctx context.Context, inSprint map[state.TaskID]bool) (branches stack, ended []Outcome, err error) {
	all, err := p.allBranches()
	if err != nil {
		return nil, nil, err
	}
	for _, id := range p.IDs {
		task, err := p.task(id)
		if err != nil {
			return nil, nil, err
		}
		b := all.find(branchName(task))
		outcome := Outcome{Action: Merged}
		var refusal error
		switch {
		case b == nil, b.is(state.PullMerged) && p.hasNewWork(ctx, task), p.isStranded(ctx, b):
			branches = append(branches, &Branch{Tasks: []*state.Task{task}})
			continue
		case b.is(state.PullMerged):
		case !b.is(state.PullClosed), p.lostItsBase(all, b), p.options.Again && !inSprint[id]:
			if !slices.Contains(branches, b) {
				branches = append(branches, b)
			}
			continue
		case inSprint[id]:
			outcome.Action = Closed
		default:
			refusal = state.Refuse("the pull request of task %s has been closed: %s", id, b.Pull().URL).
				WithHint("reopen it there, or open a new one with 'git deckent pr %s --again'", id)
		}
		if !slices.ContainsFunc(ended, func(o Outcome) bool { return slices.Contains(o.Tasks, id) }) {
			ended = append(ended, outcome.of(b, refusal))
		}
	}
	if p.options.Single && len(branches) > 1 {
		branches, err = joined(branches)
	}
	return branches, ended, err
}

// hasNewWork reports whether the task has changed since it was last published.
func (p *Publisher) hasNewWork(ctx context.Context, task *state.Task) bool {
	if task.State == state.Cleaned {
		return false
	}
	look, err := p.Runner.Reviewer.Look(ctx, task)
	return err != nil || task.Published == nil || look.Tree != task.Published.Tree // a landing says what the error means
}

// lostItsBase reports whether a closed pull request stood on a branch that was merged and deleted, for which a forge may close it.
func (p *Publisher) lostItsBase(all stack, b *Branch) bool {
	parent := all.find(b.Pull().Base)
	return parent != nil && parent.is(state.PullMerged) && p.tips[parent.Name] == ""
}

// joined puts all tasks on one branch. That is the one that has a pull request, if one has.
func joined(branches stack) (stack, error) {
	one := new(Branch)
	for _, b := range branches {
		if isActive(b.Pull()) && one.Name != "" {
			return nil, state.Refuse("the tasks have pull requests of their own, from %s and %s", one.Name, b.Name).
				WithHint("leave out --single, or close all but one and add --again")
		} else if isActive(b.Pull()) {
			one.Name = b.Name
		}
		one.Tasks = append(one.Tasks, b.Tasks...)
	}
	one.Tasks = runner.InLandingOrder(one.Tasks)
	return stack{one}, nil
}
