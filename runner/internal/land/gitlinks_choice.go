package land

import (
	"context"

	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/internal/git/submodule"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// sides are the two trees that an update has merged.
type sides struct{ task, target string }

// listLeft returns the update's tree, with an entry in .gitmodules for each
// submodule that a conflict leaves in it. The side that removed the submodule
// took that entry along, and without it the submodule is a nested repository.
func (u Updater) listLeft(ctx context.Context, look *review.Look, after *state.Standing) (string, error) {
	from := sides{task: look.Tree, target: after.Anchor}
	return u.listKept(ctx, after.Tree, from, after.Choices, leftEntries(after.Choices))
}

// listChosen returns the tree with .gitmodules in step with the chosen sides.
func (u Updater) listChosen(ctx context.Context, look *review.Look, tree string, chosen map[string]objects.Entry) (string, error) {
	lineage := look.Task.Lineage
	from := sides{task: look.Tree, target: lineage.Anchor}
	if lineage.Update != nil {
		from.task = lineage.Update.Before.Tree
	}
	return u.listKept(ctx, tree, from, lineage.Choices, chosen)
}

func (u Updater) listKept(ctx context.Context, tree string, from sides, choices []state.Choice, kept map[string]objects.Entry) (string, error) {
	top := submodule.Clone{GitDir: u.Repo.CommonDir}
	for _, choice := range choices {
		entry, isKept := kept[choice.Path]
		isSubmodule := objects.ParseEntry(choice.Task).Submodule() || objects.ParseEntry(choice.Target).Submodule()
		if !isKept || !isSubmodule {
			continue
		}
		side := from.target
		if entry.String() == choice.Task {
			side = from.task
		}
		var err error
		tree, err = top.ListLike(ctx, tree, side, choice.Path)
		if err != nil {
			return "", err
		}
	}
	return tree, nil
}
