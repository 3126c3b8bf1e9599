package pulls

import (
	"cmp"
	"context"
	"reflect"

	"github.com/git-deckent/git-deckent/state"
)

// Record changes the record of the branch's pull request, of which each task has a copy. It makes one if there is none.
func (p *Publisher) Record(b *Branch, change func(*state.PullRequest)) error {
	if err := p.reread(b); err != nil {
		return err
	}
	pull := state.PullRequest{State: state.PullPushed, Remote: p.Head.Name, Branch: b.Name, Base: p.baseName(b.on())}
	if b.Pull() != nil {
		pull = *b.Pull()
	}
	change(&pull)
	for _, task := range b.Tasks {
		isOnIt := task.Published != nil && task.Published.Branch == b.Name || task.PullRequest != nil && task.PullRequest.Branch == b.Name
		switch {
		case p.options.DryRun:
			p.pretended[task.ID] = &pull
		case isOnIt && !reflect.DeepEqual(task.PullRequest, &pull):
			if _, err := p.Runner.Store.EditTask(task.ID, func(t *state.Task) { t.PullRequest = &pull }); err != nil {
				return err
			}
		}
	}
	return p.reread(b)
}

// baseName is the base of a pull request whose branch is stacked on the given one, or on none.
func (p *Publisher) baseName(on string) string { return cmp.Or(on, p.BaseBranch) }

// localTip returns where a local branch stands, or "" if there is none.
func (p *Publisher) localTip(ctx context.Context, branch string) (string, error) {
	ref, err := p.Runner.Repo.FirstRef(ctx, "refs/heads/"+branch)
	return ref.ID, err
}
