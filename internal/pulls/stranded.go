package pulls

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/internal/landed"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// isStranded reports whether a pull request was merged into the branch beneath it, and that one was merged without
// it, as happens when a stack is merged from the bottom up. Nothing takes its work to the target but a new pull request.
// If that cannot be told, the answer is no.
func (p *Publisher) isStranded(ctx context.Context, b *Branch) bool {
	if !b.is(state.PullMerged) || b.Pull().Base != b.on() {
		return false
	}
	all, err := p.allBranches()
	if err != nil {
		return false
	}
	// There is none if its tasks have gone on to a further pull request.
	if parent := all.find(b.on()); parent != nil {
		if err := p.readOnce(ctx, parent); err != nil || !parent.is(state.PullMerged) {
			return false
		}
		finder := landed.Finder{Repo: p.Runner.Repo}
		if cameAlong, err := finder.BranchMerged(ctx, b.Pull().Commit, []string{parent.Pull().Commit}); err != nil || cameAlong {
			return false
		}
	}
	return slices.ContainsFunc(p.Runner.Views(ctx, b.Tasks...), func(view *runner.View) bool { return !view.Landed })
}

// isTaskStranded is [Publisher.isStranded] for the pull request of a task.
func (p *Publisher) isTaskStranded(ctx context.Context, task *state.Task) bool {
	return p.isStranded(ctx, &Branch{Name: branchName(task), Tasks: []*state.Task{task}})
}
