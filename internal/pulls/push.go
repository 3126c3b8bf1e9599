package pulls

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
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
	if on := b.on(); on != "" && (p.tips[on] == "" || p.isFork()) {
		return state.Refuse("%s is stacked on %s, which %s does not have", b.Name, on, p.Base.Name).
			WithHint("publish the tasks of that branch first, with 'git deckent pr ID'")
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

// checkTargetIsPushed refuses commits that are the user's own on the target: they are in no review, and would be in the pull request.
func (p *Publisher) checkTargetIsPushed(ctx context.Context, b *Branch, outgoing []gitops.Commit) error {
	local, err := p.localTip(ctx, p.Target)
	if err != nil || local == "" {
		return err
	}
	unpushed, err := p.outgoing(ctx, b, local)
	unpushed = slices.DeleteFunc(unpushed, func(commit gitops.Commit) bool {
		return !slices.ContainsFunc(outgoing, func(other gitops.Commit) bool { return other.ID == commit.ID })
	})
	if err != nil || len(unpushed) == 0 {
		return err
	}
	return state.Refuse("%s has %d commit(s) that %s lacks, and the pull request would publish them; the newest is %.10s %s",
		p.Target, len(unpushed), p.Base.Name, unpushed[0].ID, unpushed[0].Subject).
		WithHint("push those first, or leave them out with 'git deckent update %s --target %s/%s'", b.typed(), p.Base.Name, p.BaseBranch)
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
