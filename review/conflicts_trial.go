package review

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/internal/git/merge"
)

// placement is a step merged onto a tree.
type placement struct {
	merge.Result
	changed []string // the paths in which it differs from that tree
}

// targetWithInherited returns the side's target with the inherited steps on top.
func (r *Reviewer) targetWithInherited(ctx context.Context, s *side, inherited []step) (string, error) {
	if len(s.target.tips) > 0 {
		return s.target.withSteps(ctx, s.target.tips[0], inherited)
	}
	steps, err := s.steps()
	if err != nil {
		return "", err
	}
	return s.target.withSteps(ctx, steps[0].from, inherited) // the target is gone
}

func (r *Reviewer) place(ctx context.Context, target *trialTarget, own step, onto string) (placement, error) {
	merged, err := target.merger.Trees(ctx, own.from, onto, own.to)
	if err != nil {
		return placement{}, err
	}
	changed, err := r.changedPaths(ctx, onto, merged.Tree)
	return placement{merged, changed}, err
}

// collide returns the paths in which two tasks' own work conflicts. Both are
// first merged onto the same tree, so that what only the target or a dependency has
// changed is no difference between them.
func (r *Reviewer) collide(ctx context.Context, a, b *side) ([]string, error) {
	var inherited, own []step
	for _, s := range []*side{a, b} {
		steps, err := s.steps()
		if err != nil {
			return nil, err
		}
		inherited = append(inherited, steps[:len(steps)-1]...)
		own = append(own, steps[len(steps)-1])
	}
	onto, err := r.targetWithInherited(ctx, a, inherited)
	if err != nil {
		return nil, err
	}
	var placed [2]placement
	for i := range placed {
		placed[i], err = r.place(ctx, a.target, own[i], onto)
		if err != nil {
			return nil, err
		}
	}
	merged, err := a.target.merger.Trees(ctx, onto, placed[0].Tree, placed[1].Tree)
	if err != nil {
		return nil, err
	}

	// Where a task conflicts with that tree, that merge saw markers, or nothing
	// at all of a deletion or a binary file. There the two must also conflict
	// when each is merged straight into the other.
	paths := merged.Paths()
	unclear := union(placed[0].Paths(), placed[1].Paths())
	for _, p := range placed {
		paths = union(paths, without(p.Paths(), p.changed))
	}
	for i := range own {
		if len(without(paths, unclear)) == len(paths) {
			break
		}
		straight, err := a.target.merger.Trees(ctx, own[i].from, own[1-i].to, own[i].to)
		if err != nil {
			return nil, err
		}
		paths = without(paths, without(unclear, straight.Paths()))
	}
	slices.Sort(paths)
	return paths, nil
}

func (r *Reviewer) changedPaths(ctx context.Context, from, to string) (paths []string, err error) {
	changes, err := r.Repo.Diff(ctx, from, to)
	for _, change := range changes {
		paths = append(paths, change.Path)
		if change.OldPath != "" {
			paths = append(paths, change.OldPath)
		}
	}
	return paths, err
}

func without(list, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return slices.Contains(unwanted, item) })
}
