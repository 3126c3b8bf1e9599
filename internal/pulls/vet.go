package pulls

import (
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// vet refuses a commit whose push would give away more than the tasks' work, or a credential.
func (p *Publisher) vet(ctx context.Context, b *Branch, tip string) error {
	commits, err := p.outgoing(ctx, b, tip)
	if err != nil || len(commits) == 0 {
		return err
	}
	if err := p.checkTargetIsPushed(ctx, b, commits); err != nil {
		return err
	}
	found, err := p.Runner.CredentialsIn(ctx, commits)
	if err != nil {
		return err
	}
	return p.refuseCredentials(b, found)
}

// outgoing lists the commits that a push of tip would add to what is public.
func (p *Publisher) outgoing(ctx context.Context, b *Branch, tip string) ([]gitops.Commit, error) {
	all, err := p.allBranches()
	if err != nil {
		return nil, err
	}
	public := []string{p.Base.Tracking(p.BaseBranch)}
	for _, other := range append(all, b) {
		public = append(public, p.tips[other.Name])
	}
	public, err = p.Runner.Repo.ExistingCommits(ctx, slices.DeleteFunc(public, func(commit string) bool { return commit == "" }))
	if err != nil {
		return nil, err
	}
	return p.Runner.Repo.Commits(ctx, []string{tip}, public)
}

// unpushedOf lists those of the outgoing commits that another local branch has.
func (p *Publisher) unpushedOf(ctx context.Context, b *Branch, other string, outgoing []gitops.Commit) ([]gitops.Commit, error) {
	local, err := p.localTip(ctx, other)
	if err != nil || local == "" || len(outgoing) == 0 {
		return nil, err
	}
	unpushed, err := p.outgoing(ctx, b, local)
	return slices.DeleteFunc(unpushed, func(commit gitops.Commit) bool {
		return !slices.ContainsFunc(outgoing, func(out gitops.Commit) bool { return out.ID == commit.ID })
	}), err
}

// checkBaseIsPushed refuses a stacked branch whose pull request would show work of the branch beneath it.
func (p *Publisher) checkBaseIsPushed(ctx context.Context, b *Branch, tip string) error {
	on := b.on()
	if on == "" || tip == p.tips[b.Name] {
		return nil
	}
	outgoing, err := p.outgoing(ctx, b, tip)
	if err != nil {
		return err
	}
	unpushed, err := p.unpushedOf(ctx, b, on, outgoing)
	if err != nil || len(unpushed) == 0 && p.tips[on] != "" && !p.isFork() {
		return err
	}
	together, err := p.withAllParents(ctx, b)
	if err != nil {
		return err
	}
	return state.Refuse("%s is stacked on %s, which %s does not have in full", b.Name, on, p.Base.Name).
		WithHint("publish them together, with 'git deckent pr %s'", together.typed())
}

// checkTargetIsPushed refuses commits that are the user's own on the target: they are in no review, and would be in the pull request.
func (p *Publisher) checkTargetIsPushed(ctx context.Context, b *Branch, outgoing []gitops.Commit) error {
	unpushed, err := p.unpushedOf(ctx, b, p.Target, outgoing)
	if err != nil || len(unpushed) == 0 {
		return err
	}
	return state.Refuse("%s has %d commit(s) that %s lacks, and the pull request would publish them; the newest is %.10s %s",
		p.Target, len(unpushed), p.Base.Name, unpushed[0].ID, unpushed[0].Subject).
		WithHint("push those first, or leave them out with 'git deckent update %s --target %s/%s'", b.typed(), p.Base.Name, p.BaseBranch)
}

// checkLandingIsPushed refuses tasks that have nothing left for a branch only because they have landed on the local target.
func (p *Publisher) checkLandingIsPushed(ctx context.Context, b *Branch) error {
	local, err := p.localTip(ctx, p.Target)
	if err != nil || local == "" {
		return err
	}
	unpushed, err := p.outgoing(ctx, b, local)
	if err != nil {
		return err
	}
	for _, task := range b.Tasks {
		for _, work := range task.Lineage.Landed {
			if slices.ContainsFunc(unpushed, func(commit gitops.Commit) bool { return commit.ID == work.Commit }) {
				return state.Refuse("task %s has already landed on your %s, and %s lacks that", task.ID, p.Target, p.Base.Name).
					WithHint("take the landing back with 'git deckent land --undo' and run this again, or push %s yourself", p.Target)
			}
		}
	}
	return nil
}

// isInHistory reports whether a concern is about a credential that only a worker's commit has, and not the diff.
func isInHistory(concern runner.LandedConcern) bool {
	return concern.Kind == state.ConcernCredential && concern.Line == 0
}

func (p *Publisher) refuseCredentials(b *Branch, found []state.Concern) error {
	const mostPlaces = 5
	if len(found) == 0 || p.options.Force && b.hasAny(p.asked) {
		return nil
	}
	var places []string
	for _, concern := range found[:min(len(found), mostPlaces)] {
		places = append(places, concern.Text)
	}
	return state.Refuse("%s was not pushed, because a value looks like a credential: %s", b.Name, strings.Join(places, "; ")).
		WithHint("take it out of the task, and leave its earlier commits out with 'git deckent pr %s --squash'; if it is no secret, add --force", b.typed())
}
