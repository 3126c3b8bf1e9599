package land

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
)

// Open reads the tasks of a made branch, and where its base stands.
func (f *Follower) Open(ctx context.Context, made state.MadeBranch) error {
	tasks, err := f.Store.Tasks(made.Tasks)
	if err != nil {
		return err
	}
	f.Branch = made.Name
	f.Tasks = InOrder(tasks)
	f.Target, err = f.TargetTips(ctx, tasks[0].Target)
	if err != nil {
		return err
	}
	if made.Base != "" {
		f.Beneath = []string{made.Base}
	}
	if made.On == "" {
		return nil
	}
	beneath, err := f.Repo.Refs(ctx, "refs/heads/"+made.On, "refs/remotes/*/"+made.On)
	for _, ref := range beneath {
		f.Beneath = append(f.Beneath, ref.ID)
	}
	return err
}

// Apply makes the tasks follow the change, and returns those whose worktrees it has changed. The branch moves
// afterwards. Until then the new records name a commit that it lacks, so nothing goes by them, and a kill does no harm.
func (f Follower) Apply(ctx context.Context, change *Change, followings []Following) (changed []*state.Task, err error) {
	for _, following := range followings {
		if following.After != nil {
			if _, err := f.Updater.Apply(ctx, following.Look, *following.After); err != nil {
				return changed, err
			}
		}
		task, err := f.recordForm(ctx, following)
		if err != nil {
			return changed, err
		}
		if following.After != nil {
			changed = append(changed, task)
		}
	}
	for _, task := range f.Tasks {
		if err := f.recordUnfollowed(change, task); err != nil {
			return changed, err
		}
	}
	return changed, nil
}

// recordForm notes that the branch has this form of a task.
func (f Follower) recordForm(ctx context.Context, following Following) (*state.Task, error) {
	landing := following.Landing
	name := "landed/" + landing.Commit
	if err := f.Keep(ctx, landing.Work, name); err != nil {
		return nil, err
	}
	conflicting := gitops.RefUpdate{Name: landing.Task.Ref(conflictingRef)}
	if following.Conflicts() {
		conflicting.New = landing.Snapshot
	}
	own := gitops.RefUpdate{Name: landing.Task.Ref(name + "-own"), New: landing.Own}
	if err := f.Repo.UpdateRefs(ctx, "deckent: keep", own, conflicting); err != nil {
		return nil, err
	}
	return f.Store.EditTask(landing.Task, func(t *state.Task) {
		t.Lineage.Landed = append(t.Lineage.Landed, landing)
		t.Published.Tree = landing.Tree
	})
}

// conflictingRef names the task's ref to the last form that it took in, if that left conflicts.
const conflictingRef = "update/conflicting"

// ForgetConflicting is for a task whose last update is about to be taken back. If that left conflicts with
// others' commits, it forgets that they were taken in. The task's side would else pass for the resolution.
func (u Updater) ForgetConflicting(ctx context.Context, task *state.Task) error {
	landings := task.Lineage.Landed
	if len(landings) == 0 || len(task.Lineage.Update.After.Conflicted) == 0 {
		return nil
	}
	conflicting, err := u.Repo.FirstRef(ctx, task.ID.Ref(conflictingRef))
	if err != nil || conflicting.ID != landings[len(landings)-1].Snapshot {
		return err
	}
	_, err = u.Store.EditTask(task.ID, func(t *state.Task) { t.Lineage.Landed = landings[:len(landings)-1] })
	return err
}

// recordUnfollowed keeps the record true of a task that has not followed a rewrite.
func (f Follower) recordUnfollowed(change *Change, task *state.Task) error {
	at := slices.IndexFunc(change.forms, func(form Form) bool { return form.Task == task.ID })
	if !change.Rewritten || at >= 0 && f.CanFollow(task) {
		return nil
	}
	_, err := f.Store.EditTask(task.ID, func(t *state.Task) {
		if at < 0 {
			if f.CanFollow(t) {
				t.Published.Tree = "" // its only round has left the branch
			}
			return
		}
		form := change.forms[at]
		old := slices.IndexFunc(t.Lineage.Landed, func(l state.LandedWork) bool { return l.Commit == form.Commit })
		t.Lineage.Landed = slices.Insert(t.Lineage.Landed, old+1, state.LandedWork{Work: form.Work, Commit: change.Tip})
	})
	return err
}

// BaseIn picks the head of a fork that a branch's record names as its base.
func (f Follower) BaseIn(ctx context.Context, fork Fork) (string, error) {
	for _, head := range fork.Heads[1:] {
		if onTarget, err := f.finder().Contained(ctx, head, f.Target); err != nil || !onTarget {
			return head, err
		}
	}
	return fork.Heads[0], nil
}

// Shift moves a made branch, with its checkout and its record, in a step that lands no work.
// An old tip that the new one lacks stays under a ref.
func (m Mover) Shift(ctx context.Context, from, to string, before, after state.MadeBranch) error {
	if from == to {
		return RecordBranch(m.Store, after.Name, &after)
	}
	if from != "" {
		if err := m.Repo.UpdateRefs(ctx, "deckent: keep", gitops.RefUpdate{Name: "refs/deckent/landings/" + from, New: from}); err != nil {
			return err
		}
	}
	if holds, err := m.Repo.IsAncestor(ctx, after.First, to); err != nil {
		return err
	} else if !holds {
		after.First = to
	}
	earlier, err := m.Store.Landings()
	if err != nil {
		return err
	}
	if err := m.Land(ctx, state.Landing{Branch: after.Name, Before: from, After: to, Made: &after, MadeBefore: &before}); err != nil {
		return err
	}
	return m.Store.WriteLandings(earlier) // an undo would take the branch back without its tasks
}

// FindRecord returns the record of a made branch, which may have been deleted since, or nil.
func FindRecord(store *state.Store, name string) (*state.MadeBranch, error) {
	return recordOf(store, name)
}
