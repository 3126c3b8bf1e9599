package land

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/internal/git/merge"
	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// A published branch is its fork, plus its tasks' work as that was published, plus
// whatever others have added. So the last part can always be found from the first two.

// Follower works out how a published branch changes other than by a landing, and how its tasks follow it.
type Follower struct {
	Updater
	Merger *merge.Merger
	Branch string
	// Tasks are all that have been put on the branch, in landing order.
	Tasks []*state.Task
	// Looks has those of them that can follow, once they are locked.
	Looks []*review.Look
	// Target has the tips of the target, and Beneath the commits at which the branch's base has stood.
	Target, Beneath []string
}

// CanFollow reports whether a task has a worktree, and still belongs to the branch.
func (f Follower) CanFollow(task *state.Task) bool {
	return task.Recovery == nil && task.Published != nil && task.Published.Branch == f.Branch
}

// Fork is where a branch leaves the target and the branch beneath it.
type Fork struct {
	// Heads are the newest commits that it shares with those, and Commit has all of them.
	Heads  []string
	Commit string
}

// ForkOf finds the fork of the branch as it stands at tip.
func (f Follower) ForkOf(ctx context.Context, tip string) (Fork, error) {
	heads, err := f.Repo.MergeBases(ctx, tip, slices.Concat(f.Target, f.Beneath)...)
	if err != nil {
		return Fork{}, err
	}
	if len(heads) == 0 {
		return Fork{}, state.Refuse("the commit %.10s of %s shares no history with %s", tip, f.Branch, f.Tasks[0].Target).
			WithHint("see what it holds with 'git log %.10s'", tip)
	}
	slices.Sort(heads)
	fork := Fork{Heads: heads, Commit: heads[0]}
	for _, head := range heads[1:] {
		both, err := f.Merger.Commits(ctx, fork.Commit, head)
		if err != nil {
			return Fork{}, err
		}
		tree, err := f.withFiles(ctx, both.Tree, both.Paths(), tip)
		if err != nil {
			return Fork{}, err
		}
		fork.Commit, err = f.Repo.CommitTree(ctx, tree, "Base of a task", fork.Commit, head)
		if err != nil {
			return Fork{}, err
		}
	}
	return fork, nil
}

// Form is a task's work as a branch has it.
type Form struct {
	state.Work
	// Commit is the one with which it came onto the branch, or empty if it has yet to.
	Commit string
}

// FormsAt returns the newest form of each task that the commit has.
func (f Follower) FormsAt(ctx context.Context, commit string) ([]Form, error) {
	var forms []Form
	for _, task := range f.Tasks {
		form, err := f.formAt(ctx, task, commit)
		if err != nil {
			return nil, err
		}
		if form != nil {
			forms = append(forms, *form)
		}
	}
	return forms, nil
}

func (f Follower) formAt(ctx context.Context, task *state.Task, commit string) (*Form, error) {
	for _, landing := range slices.Backward(task.Lineage.Landed) {
		if held, err := f.Repo.IsAncestor(ctx, landing.Commit, commit); err != nil || held {
			return &Form{Work: landing.Work, Commit: landing.Commit}, err
		}
	}
	return nil, nil
}

// sum is forms merged one after another.
type sum struct {
	tree string
	// conflicts lists the files that could not be merged, and culprit is the first task that has one.
	conflicts []string
	culprit   state.TaskID
}

func (f Follower) sumOf(ctx context.Context, onto string, forms []Form) (sum, error) {
	tree, err := f.Repo.Tree(ctx, onto)
	if err != nil {
		return sum{}, err
	}
	all := sum{tree: tree}
	for _, form := range forms {
		merged, err := f.Merger.Trees(ctx, form.Base, all.tree, form.Tree)
		if err != nil {
			return sum{}, err
		}
		if !merged.Clean() && all.culprit == "" {
			all.culprit = form.Task
		}
		all.tree = merged.Tree
		all.conflicts = append(all.conflicts, merged.Paths()...)
	}
	return all, nil
}

// sumAsIn returns the tree of the sum. Where that has a conflict, it has the file of the other tree.
func (f Follower) sumAsIn(ctx context.Context, onto string, forms []Form, other string) (string, error) {
	all, err := f.sumOf(ctx, onto, forms)
	if err != nil {
		return "", err
	}
	return f.withFiles(ctx, all.tree, all.conflicts, other)
}

// HoldsOnlyTasks reports whether the branch at tip has nothing that its tasks lack.
func (f Follower) HoldsOnlyTasks(ctx context.Context, tip string) (bool, error) {
	fork, err := f.ForkOf(ctx, tip)
	if err != nil {
		return false, err
	}
	forms, err := f.FormsAt(ctx, tip)
	if err != nil {
		return false, err
	}
	all, err := f.sumOf(ctx, fork.Commit, forms)
	if err != nil {
		return false, err
	}
	tree, err := f.Repo.Tree(ctx, tip)
	return tree == all.tree, err
}

// withFiles returns the tree with the named files as another has them.
func (f Follower) withFiles(ctx context.Context, tree string, paths []string, other string) (string, error) {
	if len(paths) == 0 {
		return tree, nil
	}
	named := map[string]bool{}
	for _, path := range paths {
		named[path] = true
	}
	store := f.finder().Objects()
	changes, err := store.Changes(ctx, tree, other)
	if err != nil {
		return "", err
	}
	entries := map[string]objects.Entry{}
	for _, change := range changes {
		if named[merge.OwnPath(change.Path)] {
			entries[change.Path] = change.New
		}
	}
	if len(entries) == 0 {
		return tree, nil
	}
	return store.With(ctx, tree, entries)
}
