package runner

import (
	"context"
	"os"
	"time"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/prepared"
	"github.com/git-deckent/git-deckent/runner/internal/wording"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
	"github.com/git-deckent/git-deckent/worktree"
)

// teardowns runs worktree.teardown for the tasks of one clean.
type teardowns struct {
	runner *Runner
	// homes keeps the user from being asked or warned once for each task.
	homes map[string]homeSettings
}

// homeSettings is what a home says about teardown.
type homeSettings struct {
	// settings is nil if there is no teardown to run.
	settings *config.Config
	// untrusted says why the teardown may not run.
	untrusted error
}

// runBefore tears down a worktree that the guards would let go, and returns the removal to carry out.
func (t *teardowns) runBefore(ctx context.Context, removal *worktree.Removal, consent worktree.Consent) (*worktree.Removal, error) {
	r := t.runner
	task := removal.Task
	if task.Path == "" || task.Recovery != nil { // a clean that was cut short is past its teardown
		return removal, nil
	}
	if task.Executor != "" && !task.Prepared { // its set-up and teardown ran in containers
		return removal, nil
	}
	home := t.settingsOf(r.homeOf(task))
	if home.settings == nil {
		return removal, nil
	}
	if _, err := os.Stat(task.Path); err != nil {
		r.Notice(state.Say("task %s gets no teardown, because its folder is gone", task.ID))
		return removal, nil
	}
	if home.untrusted != nil && consent != worktree.Discard {
		return nil, home.untrusted
	} else if home.untrusted != nil {
		r.Notice(state.Say("task %s gets no teardown, because you have not accepted the project's commands", task.ID))
		return removal, nil
	}

	failure, err := r.tearDown(ctx, task, home.settings)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, err
	case failure != nil && consent != worktree.Discard:
		return nil, state.Refuse("task %s was not torn down: %v", task.ID, failure).
			WithHint("fix the cause and clean again, or clean anyway with 'git deckent clean %s --discard'", task.ID)
	case failure != nil:
		r.Notice(state.Say("what task %s started may still be running: %v", task.ID, failure))
	}

	// The worktree may have changed, so what the guards saw no longer counts.
	task, err = r.Store.Task(task.ID)
	if err != nil {
		return nil, err
	}
	return r.worktrees.Guard(ctx, task, consent)
}

func (t *teardowns) settingsOf(home string) homeSettings {
	if known, ok := t.homes[home]; ok {
		return known
	}
	var found homeSettings
	settings, err := t.runner.loadSettings(home)
	if err != nil {
		t.runner.Notice(state.Say("no teardown runs, because the settings cannot be read: %v", err))
	} else if len(settings.WorktreeTeardown) > 0 {
		found = homeSettings{settings, t.runner.RequireTrust(settings, home)}
	}
	t.homes[home] = found
	return found
}

// tearDown runs the commands in a task's worktree, and returns how they failed. As with
// set-up, what they write is not work, and any work that they overwrite is put back.
// Nothing tells their changes from an edit that the user makes meanwhile, so all are saved and named.
func (r *Runner) tearDown(ctx context.Context, task *state.Task, settings *config.Config) (failure, err error) {
	look, err := r.Reviewer.Look(ctx, task)
	if err != nil {
		return nil, err
	}
	work, err := r.Reviewer.Save(ctx, look)
	if err != nil {
		return nil, err
	}
	// Named after the snapshot, so that a second teardown cannot replace what the first one saved.
	if err := r.Reviewer.Keep(ctx, work, "before-teardown/"+work.Snapshot); err != nil {
		return nil, err
	}
	// From here on, a worker must not start without another set-up.
	task, err = r.Store.EditTask(task.ID, func(t *state.Task) { t.Prepared = false })
	if err != nil {
		return nil, err
	}

	shell := foregroundShell(r, task, settings)
	run := func() {
		failure = shell.Teardown(ctx, task.Path, settings.WorktreeTeardown, time.Duration(settings.CheckTimeout))
	}
	after := ""
	keep := func(commit string) error {
		after = commit
		ref := gitops.RefUpdate{Name: task.ID.Ref("after-teardown/" + commit), New: commit}
		return r.Repo.UpdateRefs(context.WithoutCancel(ctx), "deckent: after teardown", ref)
	}
	undone, err := prepared.Undoing(ctx, look.Checkout, work.Base, run, keep)
	if err != nil {
		return nil, state.Refuse("the worktree of task %s cannot be read around its teardown: %v", task.ID, err).Because(err).
			WithHint("its work is saved; see it with 'git diff %s %s'", work.Base, work.Snapshot)
	}
	if after != "" {
		r.noteUndone(task.ID, undone)
		r.Notice(state.Say("what teardown left of task %s is saved; see it with 'git diff %s %s'", task.ID, work.Snapshot, after))
	}
	return failure, nil
}

func (r *Runner) noteUndone(id state.TaskID, undone prepared.Undone) {
	const mostNames = 10
	if undone.Moved {
		r.Notice(state.Say("the HEAD or the index of task %s changed during teardown, and was put back", id))
	}
	if len(undone.PutBack) > 0 {
		r.Notice(state.Say("these files of task %s changed during teardown, and were put back: %s", id, wording.SomeOf(undone.PutBack, mostNames)))
	}
	if len(undone.LeftOut) > 0 {
		r.Notice(state.Say("these files changed during teardown, and are left out of the work of task %s: %s", id, wording.SomeOf(undone.LeftOut, mostNames)))
	}
}
