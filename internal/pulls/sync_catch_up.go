package pulls

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/state"
)

// catchUp takes in others' commits before any agent starts. Only a watch moves a branch, since that takes a push.
func (v *visit) catchUp(ctx context.Context) error {
	for _, task := range v.branch.Tasks {
		if v.running[task.ID] == state.AwaitingInput {
			v.waitFor("the agent of task %s has asked you something; see it with 'git deckent inbox'", task.ID)
		}
		if v.running[task.ID] != "" {
			v.holdAll = state.Say("task %s is running", task.ID)
		}
		if task.State == state.Cleaned {
			v.holdAll = state.Say("task %s has been cleaned; bring it back with 'git deckent restore %[1]s'", task.ID)
		}
	}
	if v.holdAll.Format != "" {
		return nil
	}
	if v.options.DryRun {
		return v.move(ctx)
	}

	known := v.branch.Pull().Commit
	err := v.publisher.TakeIn(ctx, v.branch)
	v.report.TookIn = v.branch.Pull().Commit != known
	if err == nil {
		err = v.move(ctx)
	}
	if err == nil || endsVisit(ctx, err) {
		return err
	}
	v.waitForRefusal(err)
	v.holdAll = v.waiting
	return nil
}

func (v *visit) move(ctx context.Context) error {
	needed, err := v.publisher.NeedsMove(ctx, v.branch)
	if err != nil || !needed {
		return err
	}
	if !v.watching {
		v.waitFor("the branch beneath it has been merged or moved; move this one with 'git deckent pr %s'", v.branch.typed())
		return nil
	}
	err = v.push(ctx, func() error { return v.publisher.CatchUp(ctx, v.branch) })
	v.report.Moved = err == nil
	return err
}

// noteStale finds the tasks whose parent has a fix on its pull request. The forge merges them all the same.
func (v *visit) noteStale() {
	for _, task := range v.branch.Tasks {
		isStale := slices.ContainsFunc(task.Lineage.Needed(), func(inherited state.Work) bool {
			parent, err := v.runner.Store.Task(inherited.Task)
			if err != nil || parent.Published == nil || parent.PullRequest == nil || parent.PullRequest.State != state.PullOpen {
				return false
			}
			return !parent.Lineage.SameWork(inherited.Tree, parent.Published.Tree)
		})
		if isStale {
			v.report.Stale = append(v.report.Stale, task.ID)
		}
	}
}
