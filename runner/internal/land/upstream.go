package land

import (
	"context"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// UpstreamWarnings says that the branch is behind its fetched upstream, and
// names each task that the next pull would conflict with.
func (p Planner) UpstreamWarnings(ctx context.Context, looks []*review.Look) ([]state.Message, error) {
	branch, err := p.Finder.Repo.FirstRef(ctx, "refs/heads/"+p.Onto)
	if err != nil {
		return nil, err
	}
	upstream, err := p.Finder.UpstreamOf(ctx, branch, p.Tip)
	if err != nil || upstream.Ahead == 0 {
		return nil, err
	}
	warnings := []state.Message{
		state.Say("%s is behind %s (commits: %d), and the checks run without those; 'git pull' takes them in", p.Onto, upstream.Name, upstream.Ahead),
	}
	tree, err := upstream.AfterPull(ctx, p.Merger, p.Tip)
	if err != nil {
		return nil, err
	}
	for _, look := range looks {
		merged, err := p.Finder.Merge(ctx, p.Merger, workOf(look), tree, p.Tip, upstream.ID)
		if err != nil {
			return nil, err
		}
		if !merged.Clean() {
			warnings = append(warnings, state.Say("task %s conflicts with %s in %s", look.Task.ID, upstream.Name, Names(merged.Paths())))
		}
		tree = merged.Tree
	}
	return warnings, nil
}
