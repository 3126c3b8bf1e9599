package review

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
)

// placement is a step merged onto some ground.
type placement struct {
	gitops.Merge
	changed []string // the paths in which it differs from the ground
}

// ground returns the side's target with the inherited steps on top. Their own
// conflicts stay in it as markers, so that only work on those lines meets them.
func (r *Reviewer) ground(ctx context.Context, s *side, inherited []step) (string, error) {
	steps, err := s.steps()
	if err != nil {
		return "", err
	}
	ground := steps[0].from // if the target is gone
	if len(s.tips) > 0 {
		ground = s.tips[0]
	}
	added := map[string]bool{}
	for _, below := range inherited {
		if added[below.owner] {
			continue
		}
		added[below.owner] = true
		merged, err := r.Repo.Merge3(ctx, below.from, ground, below.to)
		if err != nil {
			return "", err
		}
		ground = merged.Tree
	}
	return ground, nil
}

func (r *Reviewer) place(ctx context.Context, own step, ground string) (placement, error) {
	merged, err := r.Repo.Merge3(ctx, own.from, ground, own.to)
	if err != nil {
		return placement{}, err
	}
	changed, err := r.changedPaths(ctx, ground, merged.Tree)
	return placement{merged, changed}, err
}

// collide returns the paths in which two tasks' own work conflicts. Both are
// first put on one ground, so that what only the target or a dependency has
// changed is no difference between them.
func (r *Reviewer) collide(ctx context.Context, a, b *side) ([]string, error) {
	var inherited, own []step
	for _, s := range []*side{a, b} {
		steps, err := s.steps()
		if err != nil {
			return nil, err
		}
		inherited, own = append(inherited, steps[:len(steps)-1]...), append(own, steps[len(steps)-1])
	}
	ground, err := r.ground(ctx, a, inherited)
	if err != nil {
		return nil, err
	}
	var placed [2]placement
	for i := range placed {
		if placed[i], err = r.place(ctx, own[i], ground); err != nil {
			return nil, err
		}
	}
	merged, err := r.Repo.Merge3(ctx, ground, placed[0].Tree, placed[1].Tree)
	if err != nil {
		return nil, err
	}

	// Where a task conflicts with the ground, that merge saw markers, or nothing
	// at all of a deletion or a binary file. There the two must also conflict
	// when each is merged straight into the other.
	paths, doubtful := merged.Conflicts, union(placed[0].Conflicts, placed[1].Conflicts)
	for _, p := range placed {
		paths = union(paths, without(p.Conflicts, p.changed))
	}
	for i := range own {
		if len(without(paths, doubtful)) == len(paths) {
			break
		}
		straight, err := r.Repo.Merge3(ctx, own[i].from, own[1-i].to, own[i].to)
		if err != nil {
			return nil, err
		}
		paths = without(paths, without(doubtful, straight.Conflicts))
	}
	slices.Sort(paths)
	return paths, nil
}

func (r *Reviewer) changedPaths(ctx context.Context, from, to string) (paths []string, err error) {
	changes, err := r.Repo.Diff(ctx, from, to)
	for _, change := range changes {
		if paths = append(paths, change.Path); change.OldPath != "" {
			paths = append(paths, change.OldPath)
		}
	}
	return paths, err
}

func without(list, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return slices.Contains(unwanted, item) })
}
