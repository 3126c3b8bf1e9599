package pulls

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// CatchUp takes in what others have pushed to the branch. If the branch beneath it has been merged,
// it moves this one and those above it, and pushes them. It publishes no new work.
func (p *Publisher) CatchUp(ctx context.Context, b *Branch) error {
	if err := p.reread(b); err != nil || !isActive(b.Pull()) || p.options.DryRun {
		return err
	}
	if err := p.TakeIn(ctx, b); err != nil {
		return err
	}
	all, err := p.allBranches()
	if err != nil {
		return err
	}
	on, err := p.wantedOn(ctx, all, b)
	if err != nil || on == b.on() && !b.Pull().Moving {
		return err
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

// TakeIn takes in what others have pushed to the branch, as it was fetched. It pushes nothing.
func (p *Publisher) TakeIn(ctx context.Context, b *Branch) error {
	return p.takeIn(ctx, b, p.tips[b.Name], b.hasAny(p.asked))
}

// takeIn makes the local branch and its tasks hold the commit. With resolve, a conflict is left in a task as markers.
func (p *Publisher) takeIn(ctx context.Context, b *Branch, commit string, resolve bool) error {
	known := b.Pull()
	local, err := p.localTip(ctx, b.Name)
	if err != nil {
		return err
	} else if local == "" {
		return state.Refuse("the branch %s has been pushed, and is gone here", b.Name).
			WithHint("start a new pull request with 'git deckent pr %s --force', and close the old one", b.typed())
	}
	if commit == "" || commit == known.Commit && known.Moving {
		return nil
	}
	isHeld, err := p.Runner.Repo.IsAncestor(ctx, commit, local)
	if err != nil {
		return err
	}
	change := new(runner.BranchChange)
	if !isHeld {
		change, err = p.Runner.TakeIn(ctx, runner.TakeInOptions{Branch: b.Name, Commit: commit, Known: known.Commit, Resolve: resolve})
		if err != nil {
			return err
		}
	}
	if len(change.Commits) > 0 {
		p.Runner.Notice(state.Say("took in %d commit(s) that others pushed to %s", len(change.Commits), b.Name))
	}
	err = p.Record(b, func(record *state.PullRequest) {
		if record.Commit != commit {
			record.CI = ""
		}
		record.Commit = commit
	})
	return cmp.Or(err, refuseConflicts(b, change.Tasks))
}

func refuseConflicts(b *Branch, updates []runner.Updated) error {
	for _, updated := range updates {
		if len(updated.Conflicts) > 0 {
			return state.Refuse("what others pushed to %s conflicts with task %s, which now has conflicts in %s", b.Name, updated.Task.ID, strings.Join(updated.Conflicts, ", ")).
				WithHint("resolve them, as with 'git deckent reply %s \"Resolve the conflicts\"', and then run 'git deckent pr %[1]s'", updated.Task.ID)
		}
	}
	return nil
}

// wantedOn returns the branch on which this one is to stand, or "" for the target. A merged one hands it on to its own base.
func (p *Publisher) wantedOn(ctx context.Context, all stack, b *Branch) (string, error) {
	on := b.on()
	for range all {
		parent := all.find(on)
		if parent == nil { // its tasks have gone on to another pull request
			return "", nil
		}
		if isActive(parent.Pull()) && !p.fresh[on] {
			if _, err := p.Read(ctx, parent); err != nil {
				return "", err
			}
		}
		if !parent.is(state.PullMerged) {
			break
		}
		on = parent.Pull().Base
	}
	return on, nil
}

// move rebuilds a branch on another, with those above it, and pushes each that has moved.
func (p *Publisher) move(ctx context.Context, b *Branch, on string, above stack) error {
	moving := append(stack{b}, above...)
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
	isAsked := b.hasAny(p.asked)
	changes, failure := p.Runner.MoveBranch(ctx, runner.MoveOptions{Branch: b.Name, On: on, Force: isAsked && p.options.Force, Unattended: !isAsked})
	if failure != nil && !isListed(changes, b) {
		return failure
	}
	for _, one := range moving {
		if failure != nil && !isListed(changes, one) {
			continue // it stays marked, and its own turn will meet the failure
		}
		err := p.pushMoved(ctx, one)
		if err != nil && (one == b || isGeneral(err)) {
			return err
		}
	}
	return nil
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
	if err := p.Record(b, func(record *state.PullRequest) { record.Moving = false }); err != nil {
		return err
	}
	p.Runner.Notice(state.Say("moved %s onto %s", b.Name, b.Pull().Base))
	_, err := p.describe(ctx, b, nil)
	return err
}
