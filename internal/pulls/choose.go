package pulls

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/internal/git/messages"
	"github.com/git-deckent/git-deckent/internal/inert"
	"github.com/git-deckent/git-deckent/state"
)

// chooseBranch keeps the branch that the tasks are on if it can be pushed, and otherwise names a new one.
func (p *Publisher) chooseBranch(ctx context.Context, b *Branch) error {
	keep, err := p.canKeep(ctx, b)
	if err != nil {
		return err
	}
	if !keep {
		b.Tasks = slices.DeleteFunc(b.Tasks, func(task *state.Task) bool { return !slices.Contains(p.asked, task.ID) })
		b.Name, err = p.freeName(ctx, b)
		return err
	}
	if b.is(state.PullClosed) {
		return p.Record(b, func(record *state.PullRequest) {
			*record = state.PullRequest{State: state.PullPushed, Remote: p.Head.Name, Branch: b.Name, Base: record.Base, Commit: record.Commit, Moving: record.Moving}
		})
	}
	if b.Pull() == nil && p.tips[b.Name] != "" { // it was pushed by hand, or by a run that was killed
		return p.Record(b, func(*state.PullRequest) {})
	}
	return nil
}

func (p *Publisher) canKeep(ctx context.Context, b *Branch) (bool, error) {
	if b.Name == "" {
		return false, nil
	}
	local, err := p.localTip(ctx, b.Name)
	if err != nil {
		return false, err
	}
	isPushed := p.tips[b.Name] != ""
	switch {
	case local == "": // taking in makes it again, or refuses
		return isActive(b.Pull()) && (!p.options.Again || !p.isLost(b, local)), nil
	case b.Pull() != nil && b.Pull().Remote == p.Head.Name:
		return true, nil
	case isPushed:
		if isOurs, err := p.isOurs(ctx, b, local); err != nil || !isOurs {
			return false, err
		}
	case p.vet(ctx, b, local) != nil: // nothing can be taken off this branch, and a new one is vetted as it is built
		return false, nil
	}
	acting, err := p.actingCommit(ctx, b, local)
	if err != nil || acting == "" || p.options.Force {
		return true, err
	}
	if isPushed {
		return false, state.Refuse("%s was not pushed, because the message of %.10s would mention someone or close an issue", b.Name, acting).
			WithHint("take that landing back with 'git deckent land --undo' and run this again, or add --force")
	}
	p.Runner.Notice(state.Say("the work goes on a new branch, because the message of %.10s on %s would mention someone or close an issue", acting, b.Name))
	return false, nil
}

// isOurs reports whether the remote's branch has one of the local branch's own commits. Otherwise it only has the same name.
func (p *Publisher) isOurs(ctx context.Context, b *Branch, local string) (bool, error) {
	repo := p.Runner.Repo
	theirs, err := repo.ExistingCommits(ctx, []string{p.tips[b.Name]})
	if err != nil || len(theirs) == 0 {
		return false, err
	}
	bases, err := repo.ExistingCommits(ctx, []string{p.Base.Tracking(p.BaseBranch), "refs/heads/" + cmp.Or(b.on(), p.Target)})
	if err != nil {
		return false, err
	}
	own, err := repo.CountCommits(ctx, []string{local}, bases)
	if err != nil {
		return false, err
	}
	lacked, err := repo.CountCommits(ctx, []string{local}, append(bases, theirs...))
	return lacked < own, err
}

// actingCommit returns an unpushed commit whose message would act on a forge, or "". A plain "land --branch" lets those through.
func (p *Publisher) actingCommit(ctx context.Context, b *Branch, local string) (string, error) {
	commits, err := p.outgoing(ctx, b, local)
	if err != nil {
		return "", err
	}
	for _, commit := range commits {
		text, err := messages.Of(ctx, p.Runner.Repo.CommonDir, commit.ID)
		if err != nil || inert.Text(text) != text {
			return commit.ID, err
		}
	}
	return "", nil
}
