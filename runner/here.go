package runner

import (
	"context"
	"errors"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// runHere runs a new task in the user's checkout.
func (r *Runner) runHere(ctx context.Context, brief state.Brief, origin Origin, options RunOptions) (*state.Task, error) {
	if origin.Base+origin.Target+origin.From != "" || len(origin.After) > 0 {
		return nil, state.Refuse("a task in your own checkout starts from that checkout as it is").
			WithHint("leave out --here, or the other starting point")
	}
	if _, err := r.HomeCheckout(); err != nil {
		return nil, err
	}
	planned, err := r.storeTodo(ctx, &state.Task{Brief: brief, State: state.Todo, Home: r.Home, Here: true})
	if err != nil {
		return nil, err
	}
	task, err := r.Spawn(ctx, planned.ID, options)
	if err != nil {
		return nil, errors.Join(err, r.Store.DeleteTask(planned.ID))
	}
	return task, nil
}

// setBaselineHere gives a task that works in the user's checkout its baseline: a
// snapshot, so that their own edits are not reviewed.
func (r *Runner) setBaselineHere(ctx context.Context, task *state.Task, settings *config.Config) (*state.Task, error) {
	root, err := r.worktrees.Root(settings, task.Home) // for the checks
	if err != nil {
		return nil, err
	}
	home, baseline, err := r.snapshotHome(ctx, task)
	if err != nil {
		return nil, err
	}
	branch, err := home.Branch(ctx)
	if err != nil {
		return nil, err
	}
	excludes, err := r.Repo.ExcludeRules()
	if err != nil {
		return nil, err
	}
	if err := r.Repo.UpdateRefs(ctx, "deckent: new task", gitops.RefUpdate{Name: task.ID.Ref("baseline"), New: baseline}); err != nil {
		return nil, err
	}
	port, err := r.worktrees.FreePort()
	if err != nil {
		return nil, err
	}
	return r.Store.EditTask(task.ID, func(t *state.Task) {
		t.Root = root
		t.Baseline = baseline
		t.Target = branch
		t.Port = port
		t.Prepared = true
		t.Lineage = state.Lineage{Anchor: baseline, Base: baseline, Excludes: excludes}
	})
}

// snapshotHome refuses a checkout in which another task is running.
func (r *Runner) snapshotHome(ctx context.Context, task *state.Task) (*gitops.Checkout, string, error) {
	tasks, err := r.Store.LiveTasks()
	if err != nil {
		return nil, "", err
	}
	if err := task.CheckHomeFree(tasks); err != nil {
		return nil, "", err
	}
	home, err := r.worktrees.Home(task.Home)
	if err != nil {
		return nil, "", err
	}
	if head, err := home.Resolve(ctx, "HEAD"); err != nil || head == "" {
		return nil, "", state.Refuse("this branch has no commit yet, so there is nothing to start from").
			WithHint("make one with 'git commit --allow-empty -m Start'")
	}
	snap, err := home.Snapshot(ctx)
	if err != nil {
		return nil, "", err
	}
	commit, err := r.Repo.CommitSnapshot(ctx, snap, "Snapshot of uncommitted changes")
	return home, commit, err
}

// reopenHere adds to the base what the user has done since the last run, so
// that the review goes on leaving it out.
func (r *Runner) reopenHere(ctx context.Context, task *state.Task) error {
	if task.State == state.Cleaned {
		_, err := r.Reviewer.Checkout(task)
		return err
	}
	_, now, err := r.snapshotHome(ctx, task)
	saved := task.Lineage.Saved
	if err != nil || saved.Snapshot == "" {
		return err
	}
	merged, err := r.Repo.Merge3(ctx, saved.Tree, saved.Base, now)
	if err != nil {
		return err
	} else if !merged.Clean() {
		r.Notice(state.Say("you have edited lines that task %s changed, so its review will include those edits", task.ID))
		return nil
	}
	base, err := r.Repo.CommitTree(ctx, merged.Tree, "Base of a task", saved.Base)
	if err == nil {
		err = r.Repo.UpdateRefs(ctx, "deckent: base", gitops.RefUpdate{Name: task.ID.Ref("base"), New: base})
	}
	if err == nil {
		_, err = r.Store.EditTask(task.ID, func(t *state.Task) {
			t.Lineage.Anchor = base
			t.Lineage.Base = base
		})
	}
	return err
}

// saveHere records the user's checkout as the task's work.
func (r *Runner) saveHere(ctx context.Context, task *state.Task) error {
	task, err := r.Store.Task(task.ID)
	if err != nil {
		return err
	}
	look, err := r.Reviewer.LookNow(ctx, task)
	if err == nil {
		_, err = r.Reviewer.Save(ctx, look)
	}
	return err
}
