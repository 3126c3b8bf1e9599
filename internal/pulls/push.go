package pulls

import (
	"cmp"
	"context"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/internal/git/remote"
	"github.com/git-deckent/git-deckent/state"
)

// push takes the remote's branch to where the local one stands, and the pull request to the branch's present base.
func (p *Publisher) push(ctx context.Context, b *Branch) error {
	tip, err := p.localTip(ctx, b.Name)
	if err != nil {
		return err
	}
	if p.Forge != nil && b.is(state.PullOpen) && p.tips[b.Name] == "" {
		return state.Refuse("%s is open, but its branch is not where %s now pushes", b.Pull().URL, p.Head.Name).
			WithHint("change that URL back, or close the pull request and run 'git deckent pr %s --again'", b.typed())
	}
	if err := p.checkBaseIsPushed(ctx, b, tip); err != nil {
		return err
	}
	if err := p.vet(ctx, b, tip); err != nil {
		return err
	}
	// The base goes first: until then the pull request could be merged into a branch that is done with, or be closed with it.
	if err := p.retarget(ctx, b); err != nil {
		return err
	}
	link := ""
	if tip != p.tips[b.Name] {
		link, err = p.send(ctx, b, tip)
		if err != nil {
			return err
		}
	}
	return p.Record(b, func(record *state.PullRequest) {
		if record.Commit != tip {
			record.CI = ""
			record.Waiting = ""
		}
		record.Commit = tip
		if p.Forge == nil {
			record.URL = cmp.Or(link, record.URL)
		}
	})
}

func (p *Publisher) send(ctx context.Context, b *Branch, tip string) (link string, err error) {
	push := remote.Push{Branch: b.Name, Commit: tip, Old: p.tips[b.Name]}
	if known := b.Pull(); known != nil && known.Moving && push.Old != "" {
		push.Old = known.Commit // the lease is on what has been taken in, not on what has been seen
		push.Rewrite = true
	}
	p.progress("pushing %s to %s", b.Name, p.Head.Name)
	link, err = p.Head.Push(ctx, p.dir(), push)
	if err == nil {
		p.tips[b.Name] = tip
	}
	return link, explain(p.Head, b.Name, err)
}

// retarget changes the pull request's base if the branch now stands on another. A base that someone chose by hand otherwise stays.
func (p *Publisher) retarget(ctx context.Context, b *Branch) error {
	known := b.Pull()
	base := p.baseName(b.on())
	if known == nil || known.Base == base {
		return nil
	}
	if p.Forge != nil && known.State == state.PullOpen {
		pull, err := p.Forge.Pull(ctx, known.Number)
		if err == nil && pull.Base != base {
			_, err = p.Forge.EditPull(ctx, known.Number, forge.PullEdit{Base: &base})
		}
		if err != nil {
			return err
		}
	}
	return p.Record(b, func(record *state.PullRequest) { record.Base = base })
}
