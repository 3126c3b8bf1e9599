package pulls

import (
	"context"
	"errors"
	"slices"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// CatchUp takes in what others have pushed to the branch. If the branch beneath it has been merged,
// it moves this one and those above it, and pushes them. It publishes no new work.
func (p *Publisher) CatchUp(ctx context.Context, b *Branch) error {
	if err := p.reread(b); err != nil || !isActive(b.Pull()) {
		return err
	}
	if p.options.DryRun {
		return p.foreseeCatchUp(ctx, b)
	}
	if err := p.TakeIn(ctx, b); err != nil {
		return err
	}
	all, err := p.allBranches()
	if err != nil {
		return err
	}
	on, err := p.wantedOn(ctx, all, b)
	if err != nil {
		return err
	}
	if parent := all.find(on); parent != nil && parent.is(state.PullMerged) {
		return state.Refuse("%s has not moved: it needs the work of %s, which was merged into a branch that went on without it", b.Name, on).
			WithHint("publish them together, with 'git deckent pr %s'", parent.typed()+" "+b.typed())
	}
	if on == b.on() && !b.Pull().Moving {
		return nil
	}
	return p.move(ctx, b, on, all.above(b))
}

// NeedsMove reports whether [Publisher.CatchUp] would move the branch.
func (p *Publisher) NeedsMove(ctx context.Context, b *Branch) (bool, error) {
	all, err := p.allBranches()
	if err != nil {
		return false, err
	}
	on, err := p.wantedOn(ctx, all, b)
	return err == nil && (on != b.on() || b.Pull().Moving), err
}

// wantedOn returns the branch on which this one is to stand, or "" for the target. A merged one hands it on to its own base,
// unless it is stranded there.
func (p *Publisher) wantedOn(ctx context.Context, all stack, b *Branch) (string, error) {
	on := b.on()
	for range all {
		parent := all.find(on)
		switch {
		case on == "", on == p.BaseBranch, parent == nil && b.Pull().Moving: // its merge was seen before its tasks went elsewhere
			return "", nil
		case parent == nil: // without a merge on record, nothing is rewritten
			return b.on(), nil
		}
		if err := p.readOnce(ctx, parent); err != nil {
			return "", err
		}
		if !parent.is(state.PullMerged) || p.isStranded(ctx, parent) {
			break
		}
		on = parent.Pull().Base
	}
	return on, nil
}

// move rebuilds a branch on another, with those above it, and pushes each that has moved.
func (p *Publisher) move(ctx context.Context, b *Branch, on string, above stack) error {
	for _, one := range above {
		if err := p.readOnce(ctx, one); err != nil {
			return err
		}
	}
	moving := slices.DeleteFunc(append(stack{b}, above...), func(one *Branch) bool { return !isActive(one.Pull()) })
	for _, one := range moving {
		if err := p.readyToMove(ctx, one); err != nil {
			return err
		}
	}
	for _, one := range moving {
		if err := p.Record(one, func(record *state.PullRequest) { record.Moving = true }); err != nil {
			return err
		}
	}
	p.progress("moving %s onto %s", b.Name, p.baseName(on))
	allAsked := !slices.ContainsFunc(moving, func(one *Branch) bool { return !one.hasAny(p.asked) })
	options := runner.MoveOptions{Branch: b.Name, On: on, Force: allAsked && p.options.Force, Unattended: !b.hasAny(p.asked)}
	changes, failure := p.Runner.MoveBranch(ctx, options)
	if failure != nil && !isListed(changes, b) {
		return failure
	}
	for _, one := range moving {
		err := failure
		if failure == nil || isListed(changes, one) {
			err = p.pushMoved(ctx, one)
		}
		if err != nil && (one == b || isGeneral(err)) {
			return err
		}
		p.noteNotMoved(one, err)
	}
	return nil
}

// noteNotMoved tells of a failure to move a branch that was not named. One that was meets the failure in its own turn.
func (p *Publisher) noteNotMoved(b *Branch, err error) {
	if err == nil || b.hasAny(p.asked) {
		return
	}
	what := plainLine(err.Error())
	why := state.Say("%s was not moved: %v; 'git deckent pr %s' tries again", b.Name, what, b.typed())
	if refusal := new(state.Refusal); errors.As(err, &refusal) && refusal.Hint() != "" {
		why = state.Say("%v; %v", what, refusal.Next)
	}
	p.Runner.Notice(why)
	// Until it moves, its pull request shows work that is not its own.
	if err := p.Record(b, func(record *state.PullRequest) { record.Waiting = why.String() }); err != nil {
		p.Runner.Notice(state.Say("%v", err))
	}
}

func isListed(changes []runner.BranchChange, b *Branch) bool {
	return slices.ContainsFunc(changes, func(change runner.BranchChange) bool { return change.Branch == b.Name })
}

// readyToMove makes sure that a move neither drops others' commits nor publishes work unasked.
func (p *Publisher) readyToMove(ctx context.Context, b *Branch) error {
	if err := p.TakeIn(ctx, b); err != nil && !errors.Is(err, state.ErrBusy) { // a busy one will not move either
		return err
	}
	local, err := p.localTip(ctx, b.Name)
	if err != nil || b.Pull().Moving || b.hasAny(p.asked) || local == b.Pull().Commit {
		return err
	}
	return state.Refuse("%s has commits that were never pushed, and moving it would publish them", b.Name).
		WithHint("publish them with 'git deckent pr %s'", b.typed())
}

func (p *Publisher) pushMoved(ctx context.Context, b *Branch) error {
	if err := p.reread(b); err != nil {
		return err
	}
	if err := p.push(ctx, b); err != nil {
		return err
	}
	if err := p.Record(b, func(record *state.PullRequest) {
		record.Moving = false
		record.Waiting = ""
	}); err != nil {
		return err
	}
	p.Runner.Notice(state.Say("moved %s onto %s", b.Name, b.Pull().Base))
	_, err := p.describe(ctx, b, nil)
	return err
}
