package worktree

import (
	"github.com/git-deckent/git-deckent/state"
)

// facts is what is known of a task that is to be cleaned. A field that has yet
// to be gathered is zero, and a zero field never causes a refusal.
type facts struct {
	task *state.Task
	// lostFolder says how the worktree is broken, if its folder is gone.
	lostFolder error
	locked     bool
	paused     []pausedOperation
	// uncommitted lists changed files that have not landed, and uncommittedInner those in submodules' folders.
	uncommitted, uncommittedInner []string
	// unlandedCommits counts the commits that only the task holds.
	unlandedCommits int
	// The work that a review shows has landed, is empty, or else is unlanded.
	landed, empty, unlandedWork bool
	// onlyPublished is true if the task is on a branch, and has not landed on its target.
	onlyPublished bool
}

// pausedOperation is a git operation in progress, such as a rebase.
type pausedOperation struct {
	name string
	// folder is that of the submodule which has it, or empty for the worktree itself.
	folder string
	// wayOut tells the user how to end it.
	wayOut string
}

// hasUnlanded reports whether a clean would take away anything that the target lacks.
func (f *facts) hasUnlanded() bool {
	return len(f.uncommitted) > 0 || len(f.uncommittedInner) > 0 || f.unlandedCommits > 0 || f.unlandedWork
}

// refusal says why the task may not be cleaned, or is nil if it may. It looks at the facts alone.
func (f *facts) refusal(consent Consent) error {
	if consent == Unnamed && f.lostFolder != nil {
		return f.lostFolder
	}
	if err := f.refusedAlways(); err != nil || consent == Discard {
		return err
	}
	if consent == Unnamed && f.onlyPublished {
		return f.awaitsMerge()
	}
	if err := f.refusedUnlessDiscarded(); err != nil || consent == Named {
		return err
	}
	return f.refusedUnlessNamed()
}

func (f *facts) refusedAlways() error {
	task := f.task
	id := task.ID
	switch {
	case task.State == state.Cleaned:
		return state.Refuse("task %s is already cleaned", id).WithHint("bring it back with 'git deckent restore %s'", id)
	case task.Recovery != nil && task.Recovery.Doing == restoring:
		return state.Refuse("task %s is half restored", id).WithHint("finish that first with 'git deckent restore %s'", id)
	case !task.State.Finished() && task.State != state.CleanupFailed:
		return state.Refuse("task %s has not finished", id).
			WithHint("wait for it with 'git deckent wait %s', or stop it with 'git deckent kill %[1]s'", id)
	case f.locked:
		return state.Refuse("the worktree of task %s is locked", id).WithHint("unlock it with 'git worktree unlock %s'", task.Path)
	}
	return nil
}

// awaitsMerge keeps a published task, whose reviewers may yet ask for more.
func (f *facts) awaitsMerge() error {
	task := f.task
	return state.Refuse("task %s is published on %s, and has work that %s lacks", task.ID, task.Published.Branch, task.Target).
		WithHint("once it is merged, run 'git fetch' and clean again; 'git deckent clean %s --discard' cleans it now", task.ID)
}

func (f *facts) refusedUnlessDiscarded() error {
	const mostShown = 8
	id := f.task.ID
	switch {
	case len(f.paused) > 0:
		return f.paused[0].refusal(id)
	case len(f.uncommitted) > 0:
		return state.Refuse("task %s has uncommitted changes that have not landed: %s", id, nameSome(f.uncommitted, mostShown)).
			WithHint("see them with 'git deckent review %s'; 'git deckent clean %[1]s --discard' cleans anyway, and keeps them for 'restore'", id)
	case len(f.uncommittedInner) > 0:
		return state.Refuse("task %s has uncommitted changes in a submodule's folder, which no review shows: %s", id, nameSome(f.uncommittedInner, mostShown)).
			WithHint("commit them or move them out of %s; 'git deckent clean %s --discard' cleans anyway, and leaves them in the trash", f.task.Path, id)
	}
	return nil
}

func (p pausedOperation) refusal(id state.TaskID) error {
	refusal := state.Refuse("task %s has a git %s in progress", id, p.name)
	if p.folder != "" {
		refusal = state.Refuse("task %s has a git %s in progress in %s", id, p.name, p.folder)
	}
	return refusal.WithHint("%s, or set it aside with 'git deckent clean %s --discard'", p.wayOut, id)
}

func (f *facts) refusedUnlessNamed() error {
	const anyway = "clean it anyway with 'git deckent clean %s'; 'restore' brings it back"
	id := f.task.ID
	switch {
	case f.task.State == state.Done:
		return nil
	case f.unlandedCommits > 0:
		return state.Refuse("task %s has %d commit(s) that have not landed", id, f.unlandedCommits).WithHint(anyway, id)
	case f.unlandedWork && f.task.Here:
		return state.Refuse("task %s has work that has not landed", id).WithHint("close its record with 'git deckent clean %s'", id)
	case f.unlandedWork:
		return state.Refuse("task %s has work that has not landed", id).WithHint(anyway, id)
	case f.empty && f.task.State == state.Open:
		return state.Refuse("task %s is open and has no change yet", id).WithHint(anyway, id)
	}
	return nil
}
