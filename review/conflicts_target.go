package review

import (
	"context"

	"github.com/git-deckent/git-deckent/internal/git/merge"
	"github.com/git-deckent/git-deckent/internal/landed"
	"github.com/git-deckent/git-deckent/state"
)

// trialTarget is a branch as the trial merges see it.
type trialTarget struct {
	// own is where the branch itself stands, and tips are its [Reviewer.TargetTips].
	// Both are empty if it is gone.
	own      string
	tips     []string
	upstream landed.Upstream
	merger   *merge.Merger
}

func (r *Reviewer) trialTargetOf(ctx context.Context, task *state.Task) (*trialTarget, error) {
	branch, err := r.Repo.FindBranch(ctx, task.Target)
	if err != nil {
		return nil, err
	}
	target := &trialTarget{own: branch.ID}
	target.tips, err = r.TargetTips(ctx, task.Target)
	if err != nil {
		return nil, err
	}
	target.upstream, err = r.finder().UpstreamOf(ctx, branch, branch.ID)
	if err != nil {
		return nil, err
	}
	target.merger, err = r.finder().Merger(ctx, branch.ID, task.Home)
	return target, err
}

// key changes whenever a merge into the target could.
func (t *trialTarget) key() []string {
	return append([]string{t.merger.Fingerprint(), t.own}, t.tips...)
}

// withSteps returns the tree onto with the inherited steps on top. Their own conflicts
// stay in it as markers, so that only work on those lines meets them.
func (t *trialTarget) withSteps(ctx context.Context, onto string, inherited []step) (string, error) {
	added := map[string]bool{}
	for _, below := range inherited {
		if added[below.owner] {
			continue
		}
		added[below.owner] = true
		merged, err := t.merger.Trees(ctx, below.from, onto, below.to)
		if err != nil {
			return "", err
		}
		onto = merged.Tree
	}
	return onto, nil
}

// beforeAndAfterPull returns a task's conflicts with a target that is behind
// its upstream, and the further ones that a pull would bring.
func (r *Reviewer) beforeAndAfterPull(ctx context.Context, target *trialTarget, look *Look, inherited []step) (before, further []string, err error) {
	conflictsOn := func(tree string, tips ...string) ([]string, error) {
		onto, err := target.withSteps(ctx, tree, inherited)
		if err != nil {
			return nil, err
		}
		merged, err := r.finder().Merge(ctx, target.merger, look.work(), onto, tips...)
		return merged.Paths(), err
	}

	// A task that stands on the upstream's commits cannot land before the pull.
	needsPull, err := r.finder().BuiltOnUpstream(ctx, look.Base, target.own, target.upstream.ID)
	if err == nil && !needsPull {
		before, err = conflictsOn(target.own, target.own)
	}
	if err != nil {
		return nil, nil, err
	}
	pulled, err := target.upstream.AfterPull(ctx, target.merger, target.own)
	if err != nil {
		return nil, nil, err
	}
	after, err := conflictsOn(pulled, target.tips...)
	return before, without(after, before), err
}
