package pulls

import (
	"cmp"
	"context"
	"slices"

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
func (p *Publisher) foresee(ctx context.Context, b *Branch, landing *runner.Landing) (Outcome, error) {
	outcome := Outcome{Action: Unchanged, Concerns: landing.Concerns}
	adds := slices.ContainsFunc(landing.Tasks, func(task runner.LandedTask) bool { return task.Method != "skip" })
	if !adds && landing.Before == "" {
		return Outcome{Action: Empty}, nil
	}
	if err := p.vetPlan(ctx, b, landing, adds); err != nil {
		return outcome, err
	}
	changes := adds || landing.Before != p.tips[b.Name] || b.Pull() != nil && b.Pull().Moving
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

// vetPlan is vet for commits that have not been made. It goes by the concerns of the tasks' reviews.
func (p *Publisher) vetPlan(ctx context.Context, b *Branch, landing *runner.Landing, adds bool) error {
	if start := cmp.Or(landing.Before, landing.Base); landing.Before != "" || landing.On == "" {
		if err := p.vet(ctx, b, start); err != nil {
			return err
		}
	}
	var found []state.Concern
	for _, concern := range landing.Concerns {
		isSquashedAway := p.options.Squash && concern.Line == 0
		if adds && concern.Kind == state.ConcernCredential && !isSquashedAway {
			found = append(found, state.Concern{Text: cmp.Or(concern.Path, concern.Text)})
		}
	}
	return p.refuseCredentials(b, found)
}
