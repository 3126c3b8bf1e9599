package landed

import (
	"context"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
)

// maxLandingTrials bounds the search through a busy target's history. Giving
// up says "not landed", which is the answer that loses nothing.
const maxLandingTrials = 100

// On reports whether all of the work has reached one of the commits.
func (f Finder) On(ctx context.Context, work state.Work, tips ...string) (bool, error) {
	for _, tip := range tips {
		if tip == work.Base {
			continue
		}
		trees, err := f.Repo.Trees(ctx, work.Base, work.Head)
		if err != nil || trees[0] == work.Tree {
			return false, err
		}
		if trees[1] == work.Tree {
			if merged, err := f.Repo.IsAncestor(ctx, work.Head, tip); err != nil || merged {
				return merged, err
			}
		}
		if landed, err := f.in(ctx, work.Task, work.Base, work.Tree, tip); err != nil || landed {
			return landed, err
		}
	}
	return false, nil
}

// In asks whether merging the step from base to tree would add nothing to
// tip, or would have added nothing at some point before later edits.
func (f Finder) In(ctx context.Context, base, tree, tip string) (bool, error) {
	return f.in(ctx, "", base, tree, tip)
}

// in is [Finder.In] for a task's step. An equal change that the tip has had, and
// has no more, does not count if it came as another task's.
func (f Finder) in(ctx context.Context, id state.TaskID, base, tree, tip string) (bool, error) {
	changes, err := f.Repo.Diff(ctx, base, tree)
	if err != nil || len(changes) == 0 {
		return false, err
	}
	if nothing, err := f.addsNothing(ctx, base, tree, tip); err != nil || nothing {
		return nothing, err
	}
	steps, err := f.Repo.FirstParentSteps(ctx, base, tip)
	if err != nil {
		return false, err
	}
	candidates := couldHoldAll(steps, changes)
	hadIt := false
	for _, commit := range candidates[:min(len(candidates), maxLandingTrials)] {
		hasIt, err := f.addsNothing(ctx, base, tree, commit)
		if err != nil {
			return false, err
		}
		if hasIt && !hadIt {
			if anothers, err := f.isAnothers(ctx, id, commit); err != nil || !anothers {
				return err == nil, err
			}
		}
		hadIt = hasIt
	}
	return false, nil
}

// isAnothers reports whether a commit, with all that it merges, is marked as the work of other tasks only.
func (f Finder) isAnothers(ctx context.Context, id state.TaskID, commit string) (bool, error) {
	if id == "" {
		return false, nil
	}
	brought := []string{commit}
	marked, err := f.Objects().Mentions(ctx, Trailer(""), commit+"^", brought)
	if err != nil || !marked {
		return false, err
	}
	own, err := f.Objects().Mentions(ctx, Trailer(id), commit+"^", brought)
	return !own, err
}

// couldHoldAll picks the commits that touch one of the changed files, once all
// of those have been touched.
func couldHoldAll(steps []gitops.Step, changes []gitops.FileChange) []string {
	touched := make(map[string]bool, len(changes))
	for _, change := range changes {
		touched[change.Path] = false
	}
	untouched := len(touched)
	var commits []string
	for _, step := range steps {
		relevant := false
		for _, path := range step.Paths {
			if before, ours := touched[path]; ours {
				relevant = true
				touched[path] = true
				if !before {
					untouched--
				}
			}
		}
		if relevant && untouched == 0 {
			commits = append(commits, step.Commit)
		}
	}
	return commits
}

func (f Finder) addsNothing(ctx context.Context, base, tree, commit string) (bool, error) {
	merged, err := f.Repo.Merge3(ctx, base, commit, tree)
	if err != nil || !merged.Clean() {
		return false, err
	}
	before, err := f.Repo.Tree(ctx, commit)
	return merged.Tree == before, err
}

// Contained reports whether the commit is in the history of one of the tips.
func (f Finder) Contained(ctx context.Context, commit string, tips []string) (bool, error) {
	outside, err := f.Repo.CountCommits(ctx, []string{commit}, tips)
	return err == nil && outside == 0, err
}
