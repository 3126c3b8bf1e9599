package review

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/internal/git/merge"
)

// Unresolved lists the files whose conflict from an update is still open. Such
// a file has markers, or has the name under which the update moved it aside, or
// could take no markers and is as the update left it, with no side chosen.
func (r *Reviewer) Unresolved(ctx context.Context, look *Look) ([]string, error) {
	lineage := look.Task.Lineage
	if len(lineage.Conflicted) == 0 {
		return nil, nil
	}
	store := r.finder().Objects()
	files, err := store.Files(ctx, look.Tree)
	if err != nil {
		return nil, err
	}

	var paths []string
	unmarked := map[string]bool{}
	for _, choice := range lineage.Choices {
		unmarked[choice.Path] = true
		if files[choice.Path].String() == choice.Left {
			paths = append(paths, choice.Path)
		}
	}
	for path, entry := range files {
		own := merge.OwnPath(path)
		if !slices.Contains(lineage.Conflicted, own) || unmarked[path] {
			continue
		}
		content, err := store.Content(ctx, entry)
		if err != nil {
			return nil, err
		}
		if own != path || merge.CountMarkers(content) > 0 {
			paths = append(paths, path)
		}
	}
	moved, err := r.withMarkers(ctx, look)
	paths = union(paths, moved)
	slices.Sort(paths)
	return paths, err
}

// withMarkers lists the changed files that hold an update's markers, which a rename may have taken anywhere.
func (r *Reviewer) withMarkers(ctx context.Context, look *Look) ([]string, error) {
	marked, err := r.finder().Objects().Matching(ctx, look.Tree, merge.OwnMarker)
	if err != nil || len(marked) == 0 {
		return nil, err
	}
	changed, err := r.changedPaths(ctx, look.Base, look.Tree)
	return slices.DeleteFunc(marked, func(path string) bool { return !slices.Contains(changed, path) }), err
}
