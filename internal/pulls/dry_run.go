package pulls

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// foreseeCatchUp says what catching up would do. A dry run fetches nothing, so it cannot tell how that would go.
func (p *Publisher) foreseeCatchUp(ctx context.Context, b *Branch) error {
	if tip := p.tips[b.Name]; tip != "" && tip != b.Pull().Commit {
		p.Runner.Notice(state.Say("%s has moved on %s, and its new commits would be taken in", b.Name, p.Head.Name))
	}
	needed, err := p.NeedsMove(ctx, b)
	if err != nil || !needed {
		return err
	}
	p.Runner.Notice(state.Say("%s would be moved and pushed again, because a branch beneath it has been merged", b.Name))
	return p.Record(b, func(record *state.PullRequest) { record.Moving = true })
}

// foresee says what would come of a planned landing, and pretends that it has, for the branches above it.
func (p *Publisher) foresee(ctx context.Context, b *Branch, landing *runner.Landing, outcome Outcome) (Outcome, error) {
	outcome.Action = Unchanged
	if err := p.vetPlan(ctx, b, landing); err != nil {
		return outcome, err
	}
	changes := addsWork(landing) || landing.Before != p.tips[b.Name] || b.Pull() != nil && b.Pull().Moving
	p.planned = append(p.planned, landing)
	err := p.Record(b, func(record *state.PullRequest) { record.Base = p.baseName(landing.On) })
	switch {
	case err != nil:
	case p.Forge != nil && b.Pull().Number == 0:
		outcome.Action = Opened
		outcome.Body, err = p.newBody(ctx, b, landing)
	case changes && p.Forge == nil:
		outcome.Action = Pushed
	case changes:
		outcome.Action = Updated
	}
	return outcome, err
}

// vetPlan is vet for commits that have not been made. A trial commit stands for them, and the reviews' concerns for the workers' own.
func (p *Publisher) vetPlan(ctx context.Context, b *Branch, landing *runner.Landing) error {
	if start := cmp.Or(landing.Before, landing.Base); landing.Before != "" || landing.On == "" {
		if err := p.vet(ctx, b, start); err != nil {
			return err
		}
	}
	if !addsWork(landing) {
		return nil
	}
	parents := slices.Compact([]string{cmp.Or(landing.Before, landing.Base), landing.Base})
	trial, err := p.Runner.Repo.CommitTree(ctx, landing.Tree, cmp.Or(p.options.Message, "Trial landing"), parents...)
	if err != nil {
		return err
	}
	found, err := p.Runner.CredentialsIn(ctx, []gitops.Commit{{ID: trial, Parents: parents}})
	if err != nil {
		return err
	}
	for _, concern := range landing.Concerns {
		isCarried := slices.ContainsFunc(landing.Commits, func(commit runner.PlannedCommit) bool { return commit.Own && commit.Task == concern.ID })
		if isCarried && isInHistory(concern) {
			found = append(found, concern.Concern)
		}
	}
	for i, concern := range found {
		found[i].Text = cmp.Or(concern.Path, state.Say("the message of a commit").String())
	}
	return p.refuseCredentials(b, found)
}
