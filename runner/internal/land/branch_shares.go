package land

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/state"
)

// Change is a branch's step to a new tip, with each task's share of what others have done on it.
type Change struct {
	Tip  string
	Fork Fork
	// Stacked is true if the branch then stands on another, and NewFork if it has taken in more of its base.
	Stacked, NewFork bool
	// Rewritten is true if the tip lacks the commit at which the branch stood.
	Rewritten bool

	forms []Form
	// expected is the tree that the tip would have with the tasks' work alone.
	expected string
	shares   map[state.TaskID][]string
}

// HasShares reports whether the tip has anything for a task to take in.
func (c *Change) HasShares() bool { return len(c.shares) > 0 }

// ShareOut gives each file that others have changed to one of the forms' tasks.
func (f Follower) ShareOut(ctx context.Context, change *Change, forms []Form) error {
	expected, err := f.sumOf(ctx, change.Fork.Commit, forms)
	if err != nil {
		return err
	}
	change.forms = forms
	change.expected = expected.tree
	change.shares = map[state.TaskID][]string{}
	files, err := f.finder().Objects().ChangesWithRenames(ctx, expected.tree, change.Tip)
	if err != nil {
		return err
	}
	// Tasks that conflict with each other say nothing about what others have done.
	if slices.ContainsFunc(forms, func(form Form) bool { return form.Commit == change.Tip }) {
		files = slices.DeleteFunc(files, func(file objects.Change) bool { return slices.Contains(expected.conflicts, file.Path) })
	}
	if len(files) == 0 {
		return nil
	}

	claims, err := f.claimsOf(ctx, change)
	if err != nil {
		return err
	}
	for _, file := range files {
		if owner := ownerOf(file.OldPath, claims); owner != "" {
			change.shares[owner] = append(change.shares[owner], file.OldPath, file.Path)
		}
	}
	return nil
}

// claim is what speaks for giving files to a task.
type claim struct {
	task      state.TaskID
	canFollow bool
	// changed lists the files that the task has changed, and unfit those in which others' changes do not apply to its version.
	changed, unfit []string
}

// claimsOf returns the claims of the tasks, the last task's first.
func (f Follower) claimsOf(ctx context.Context, change *Change) ([]claim, error) {
	var claims []claim
	for _, form := range slices.Backward(change.forms) {
		changed, err := changedPaths(ctx, f.finder().Objects(), form.Base, form.Tree)
		if err != nil {
			return nil, err
		}
		tried, err := f.Merger.Trees(ctx, change.expected, form.Tree, change.Tip)
		if err != nil {
			return nil, err
		}
		claims = append(claims, claim{task: form.Task, canFollow: f.CanFollow(f.task(form.Task)), changed: changed, unfit: tried.Paths()})
	}
	return claims, nil
}

// ownerOf picks the task that gets others' changes to a file: the last that changed it, preferring
// one to whose version they apply. A file that none changed goes to the last task. It
// returns "" if the owner cannot follow, and the changes then stay on the branch alone.
func ownerOf(path string, claims []claim) state.TaskID {
	for _, fits := range []func(claim) bool{
		func(c claim) bool { return slices.Contains(c.changed, path) && !slices.Contains(c.unfit, path) },
		func(c claim) bool { return slices.Contains(c.changed, path) },
		func(c claim) bool { return c.canFollow },
	} {
		i := slices.IndexFunc(claims, fits)
		if i >= 0 && claims[i].canFollow {
			return claims[i].task
		} else if i >= 0 {
			break
		}
	}
	return ""
}

// withShare adds to a task's own tree its share of others' changes.
func (f Follower) withShare(ctx context.Context, change *Change, id state.TaskID, own string) (string, error) {
	share := change.shares[id]
	if len(share) == 0 {
		return own, nil
	}
	merged, err := f.Merger.Trees(ctx, change.expected, own, change.Tip)
	if err != nil {
		return "", err
	}
	unmarked, err := f.withFiles(ctx, merged.Tree, merged.Paths(), change.Tip)
	if err != nil {
		return "", err
	}
	return f.withFiles(ctx, own, share, unmarked)
}

func (f Follower) task(id state.TaskID) *state.Task {
	return f.Tasks[slices.IndexFunc(f.Tasks, func(task *state.Task) bool { return task.ID == id })]
}
