package pulls

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// Read asks the forge about the branch's pull request, and records how far that has come. It returns nil if none is known.
func (p *Publisher) Read(ctx context.Context, b *Branch) (*forge.Pull, error) {
	known := b.Pull()
	if known == nil {
		return nil, nil
	}
	if p.Forge == nil || known.Number == 0 {
		p.fresh[b.Name] = true
		return nil, p.noticeLanding(ctx, b)
	}
	pull, err := p.Forge.Pull(ctx, known.Number)
	if err != nil {
		return nil, err
	}
	if pull.State == state.PullMerged && known.State != state.PullMerged {
		// What stands on this branch is about to be moved, so the fetched target must have the merge.
		if err := p.Fetch(ctx); err != nil {
			return nil, err
		}
		p.takeInMerged(ctx, b, pull)
	}
	p.fresh[b.Name] = true
	return pull, p.recordPull(b, pull)
}

// readOnce reads an active pull request, unless that has been done since the last fetch.
func (p *Publisher) readOnce(ctx context.Context, b *Branch) (err error) {
	if isActive(b.Pull()) && !p.fresh[b.Name] {
		_, err = p.Read(ctx, b)
	}
	return err
}

func (p *Publisher) recordPull(b *Branch, pull *forge.Pull) error {
	return p.Record(b, func(record *state.PullRequest) {
		record.Number = pull.Number
		record.URL = pull.URL
		record.State = pull.State
		record.Draft = pull.Draft
		if pull.State == state.PullMerged {
			record.Base = pull.Base
		}
	})
}

// noticeLanding counts a branch as merged once the target has all of its work, where no forge can be asked.
func (p *Publisher) noticeLanding(ctx context.Context, b *Branch) error {
	if slices.ContainsFunc(p.Runner.Views(ctx, b.Tasks...), func(view *runner.View) bool { return !view.Landed }) {
		return nil
	}
	return p.Record(b, func(record *state.PullRequest) {
		record.State = state.PullMerged
		record.Base = p.BaseBranch
	})
}

// takeInMerged takes in what others pushed just before the merge. Without that the tasks merely differ from what was merged.
func (p *Publisher) takeInMerged(ctx context.Context, b *Branch, pull *forge.Pull) {
	if p.options.DryRun || pull.Commit == b.Pull().Commit || b.Tasks[0].State == state.Cleaned {
		return
	}
	err := explain(p.Base, b.Name, p.Base.FetchPull(ctx, p.dir(), pull.Number))
	if err == nil {
		err = p.takeIn(ctx, b, pull.Commit, false)
	}
	if err != nil {
		p.Runner.Notice(state.Say("the last commits of the merged branch %s were not taken in: %v", b.Name, err))
	}
}
