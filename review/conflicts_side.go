package review

import (
	"context"
	"path"
	"slices"
	"sync"

	"github.com/git-deckent/git-deckent/internal/memo"
	"github.com/git-deckent/git-deckent/state"
)

// side is one task in the trial merges.
type side struct {
	footprint
	task       *state.Task
	rivalGroup state.TaskID
	target     *trialTarget
	// below holds the task's dependencies, direct or not.
	below map[state.TaskID]bool
	// key changes whenever an answer about the task could.
	key []string
	// steps lists the unlanded inherited work, oldest first, and then the task's
	// own. It is never cached, since git gc may take its trees.
	steps func() ([]step, error)
}

// footprint is what a task would do to its target.
type footprint struct {
	// Paths is sorted, and has each changed file under every name that it goes by.
	Paths     []string `json:"paths"`
	Conflicts []string `json:"conflicts"`
	// UpstreamConflicts lists the conflicts that a pull would add to those.
	UpstreamConflicts []string `json:"upstreamConflicts"`
}

// step is unlanded work.
type step struct {
	owner    string
	from, to string
}

func (r *Reviewer) sideOf(ctx context.Context, look *Look, target *trialTarget) (*side, error) {
	s := &side{task: look.Task, rivalGroup: r.rivalGroup(look.Task), target: target, below: map[state.TaskID]bool{}, key: target.key()}
	looks := append(r.inherited(look.Task, map[string]bool{}), look)
	for _, l := range looks {
		s.key = append(s.key, l.Base, l.Tree, l.Head, l.Task.Lineage.Saved.Tree)
		for _, landing := range l.Task.Lineage.Landed {
			s.key = append(s.key, landing.Commit)
		}
	}
	r.addDependencies(look.Task, s.below)
	s.steps = sync.OnceValues(func() ([]step, error) { return r.stepsOf(ctx, looks, target) })
	var err error
	s.footprint, err = memo.Answer(r.Store, look.Task.ID, "conflicts", s.key, func() (footprint, error) { return r.footprintOf(ctx, s, look) })
	return s, err
}

// inherited returns the work that a task is built on, as it took it, oldest first.
func (r *Reviewer) inherited(task *state.Task, seen map[string]bool) (looks []*Look) {
	for _, work := range task.Lineage.Inherited {
		if seen[work.Snapshot] {
			continue
		}
		seen[work.Snapshot] = true
		owner, err := r.Store.Task(work.Task)
		if err != nil {
			owner = &state.Task{Lineage: state.Lineage{Anchor: work.Head}} // the user's own edits, which hold no commit
		}
		looks = append(looks, r.inherited(owner, seen)...)
		looks = append(looks, &Look{Task: owner, Base: work.Base, Tree: work.Tree, Head: work.Head})
	}
	return looks
}

func (r *Reviewer) addDependencies(task *state.Task, below map[state.TaskID]bool) {
	ids := slices.Clone(task.Dependencies)
	for _, work := range task.Lineage.Inherited {
		ids = append(ids, work.Task)
	}
	for _, id := range ids {
		if below[id] {
			continue
		}
		below[id] = true
		if dependency, err := r.Store.Task(id); err == nil {
			r.addDependencies(dependency, below)
		}
	}
}

func (r *Reviewer) stepsOf(ctx context.Context, looks []*Look, target *trialTarget) ([]step, error) {
	steps := make([]step, len(looks))
	for i, look := range looks {
		pending, err := r.Pending(ctx, look, target.tips...)
		if err != nil {
			return nil, err
		}
		steps[i] = step{owner: string(look.Task.ID), from: pending.From, to: look.Tree}
		if look.Task.ID == "" {
			steps[i].owner = look.Tree
		}
	}
	if len(target.tips) == 0 {
		return steps, nil
	}

	// The task's own step is the one that a landing would merge.
	last := len(steps) - 1
	onto, err := target.withSteps(ctx, target.tips[0], steps[:last])
	if err != nil {
		return nil, err
	}
	merged, err := r.finder().Merge(ctx, target.merger, looks[last].work(), onto, target.tips...)
	if err != nil {
		return nil, err
	}
	ontoTree, err := r.Repo.Tree(ctx, onto)
	steps[last].from = merged.Step.From
	if merged.Clean() && merged.Tree == ontoTree {
		steps[last].from = steps[last].to
	}
	return steps, err
}

func (r *Reviewer) footprintOf(ctx context.Context, s *side, look *Look) (footprint, error) {
	steps, err := s.steps()
	if err != nil {
		return footprint{}, err
	}
	inherited := steps[:len(steps)-1]
	own := steps[len(steps)-1]
	if own.from == own.to {
		return footprint{}, nil
	}
	onto, err := r.targetWithInherited(ctx, s, inherited)
	if err != nil {
		return footprint{}, err
	}
	placed, err := r.place(ctx, s.target, own, onto)
	if err != nil {
		return footprint{}, err
	}
	paths, err := r.changedPaths(ctx, own.from, own.to)
	if err != nil {
		return footprint{}, err
	}
	paths = append(paths, placed.changed...) // the target may have renamed them

	// So may a dependency, and other tasks know them by their old names.
	for _, below := range slices.Backward(inherited) {
		changes, err := r.Repo.Diff(ctx, below.from, below.to)
		if err != nil {
			return footprint{}, err
		}
		for _, change := range changes {
			if change.OldPath != "" && slices.Contains(paths, change.Path) {
				paths = append(paths, change.OldPath)
			}
		}
	}
	slices.Sort(paths)
	found := footprint{Paths: slices.Compact(paths)}
	if len(s.target.tips) == 0 {
		return found, nil
	}

	// If the task has all of the target, the trouble is a dependency that has moved on.
	if len(inherited) > 0 && !placed.Clean() {
		current, err := r.Repo.IsAncestor(ctx, s.target.tips[0], look.Base)
		if err != nil || current {
			return found, err
		}
	}
	found.Conflicts = placed.Paths()
	if s.target.upstream.Ahead > 0 {
		found.Conflicts, found.UpstreamConflicts, err = r.beforeAndAfterPull(ctx, s.target, look, inherited)
	}
	return found, err
}

func (s *side) couldCollide(other *side) bool {
	return s.task.Target == other.task.Target && s.rivalGroup != other.rivalGroup &&
		!s.below[other.task.ID] && !other.below[s.task.ID] &&
		(overlaps(s.Paths, other.Paths) || overlaps(other.Paths, s.Paths))
}

// overlaps reports whether one of the paths, or a folder above it, is among the sorted others.
func overlaps(paths, sorted []string) bool {
	for _, name := range paths {
		for ; name != "."; name = path.Dir(name) {
			if _, found := slices.BinarySearch(sorted, name); found {
				return true
			}
		}
	}
	return false
}
