package pulls

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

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
	}
	if p.isLost(b, local) {
		return state.Refuse("the branch %s has been pushed, and has since been taken back here", b.Name).
			WithHint("start a new pull request with 'git deckent pr %s --again', and close the old one", b.typed())
	}
	isKnown := commit == known.Commit
	// A task may lack what its branch has, as after an undone update. While a branch moves, the two sides differ on purpose.
	isInStep := isKnown && commit == local && !resolve || known.Moving && local != "" && (isKnown || commit == local)
	change := new(runner.BranchChange)
	switch {
	case commit == "":
		return nil
	case !isInStep:
		change, err = p.Runner.TakeIn(ctx, runner.TakeInOptions{Branch: b.Name, Commit: commit, Known: known.Commit, Resolve: resolve})
		if err != nil {
			return err
		}
	}
	if len(change.Commits) > 0 {
		p.Runner.Notice(state.Say("took in %d commit(s) that others pushed to %s", len(change.Commits), b.Name))
	}
	err = p.Record(b, func(record *state.PullRequest) {
		if !isKnown {
			record.CI = ""
		}
		record.Commit = commit
	})
	return cmp.Or(err, refuseConflicts(b, change.Tasks))
}

// isLost reports whether a local branch is gone, and cannot be made again from the remote's.
func (p *Publisher) isLost(b *Branch, local string) bool {
	hasWork := slices.ContainsFunc(b.Tasks, func(task *state.Task) bool { return task.Published != nil })
	return local == "" && (p.tips[b.Name] == "" || !hasWork)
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
