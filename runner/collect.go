package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/git-deckent/git-deckent/runner/internal/executor"
	"github.com/git-deckent/git-deckent/runner/internal/redact"
	"github.com/git-deckent/git-deckent/runner/internal/supervisor"
	"github.com/git-deckent/git-deckent/state"
)

// uncollected reports whether a container that nobody looks after may hold work that the task's worktree lacks.
func (r *Runner) uncollected(task *state.Task) bool {
	return task.Executor != "" && executor.Uncollected(r.Store, task.ID)
}

// collect brings back what such containers hold of a task whose lock the caller holds, and deletes them.
func (r *Runner) collect(ctx context.Context, id state.TaskID) error {
	hadWork := executor.Uncollected(r.Store, id)
	var warnings []string
	recoverErr := executor.Recover(ctx, r.Repo, r.Store, r.options.Program, id, func(text string) {
		warnings = append(warnings, redact.Text(text))
	})
	isStuck := executor.Uncollected(r.Store, id)
	if !hadWork || isStuck && len(warnings) == 0 {
		return recoverErr
	}
	// A collection that leaves some work behind has still brought the rest, and will not warn of that again.
	task, err := r.Store.EditTask(id, func(t *state.Task) {
		addWarnings(t, warnings)
		if !isStuck {
			replaceStuck(t, "the run ended before all of its work was collected")
		}
	})
	if isStuck {
		return errors.Join(recoverErr, err)
	}
	if err != nil || task.State.Active() || task.LastRun() == nil {
		return err
	}

	// The run was closed without what has come now, and the worker's report may lower a verdict.
	task, err = r.Store.EditTask(id, func(t *state.Task) {
		run := t.LastRun()
		known := run.Report
		supervisor.TakeReport(r.Store, run)
		run.Report = cmp.Or(run.Report, known)
		run.Tree = ""
	})
	if err == nil {
		_, err = r.saveLost(ctx, task)
	}
	return err
}

func addWarnings(task *state.Task, warnings []string) {
	run := task.LastRun()
	for _, warning := range warnings {
		if run != nil && !slices.Contains(run.Warnings, warning) {
			run.Warnings = append(run.Warnings, warning)
		}
	}
}

// isStuckInContainer reports whether the record of a task that has had a run says that its container stays.
func isStuckInContainer(task *state.Task) bool {
	return executor.SaysStuck(task.Problem) || slices.ContainsFunc(task.LastRun().Warnings, executor.SaysStuck)
}

// replaceStuck takes the advice about a container that no longer stays out of the task's record.
func replaceStuck(task *state.Task, outcome string) {
	if executor.SaysStuck(task.Problem) {
		task.Problem = outcome
	}
	run := task.LastRun()
	if run == nil {
		return
	}
	if run.Failure != nil && executor.SaysStuck(run.Failure.Message) {
		run.Failure.Message = outcome
	}
	run.Warnings = slices.DeleteFunc(run.Warnings, executor.SaysStuck)
}

// requireCollected returns the task, whose lock the caller holds, once its worktree has all of its work.
func (r *Runner) requireCollected(ctx context.Context, task *state.Task) (*state.Task, error) {
	if !r.uncollected(task) {
		return task, nil
	}
	limited, cancel := context.WithTimeout(ctx, collectLimit)
	defer cancel()
	err := r.collect(limited, task.ID)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err == nil && r.uncollected(task):
		return nil, state.Refuse("another command is collecting the work of task %s", task.ID).Because(state.ErrBusy).WithHint("try again in a moment")
	case err != nil:
		cause := err.Error()
		if stuck, isStuck := errors.AsType[*executor.StuckError](err); isStuck {
			cause = stuck.Cause
		}
		return nil, state.Refuse("some work of task %s may still be in its container, and cannot be collected: %v", task.ID, redact.Text(cause)).
			WithHint("try again once that is put right; 'git deckent shell %s' enters the container, and 'git deckent clean %[1]s --discard' gives that work up", task.ID)
	}
	return r.Store.Task(task.ID)
}

// giveUpContainers collects what it can of a task that is to be cleaned whatever it holds, and deletes the rest.
func (r *Runner) giveUpContainers(ctx context.Context, id state.TaskID) error {
	task, release, err := r.lockAsItIs(ctx, id)
	if err != nil {
		return err
	}
	defer release()
	_, collectErr := r.requireCollected(ctx, task)
	if collectErr == nil || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	r.Notice(state.Say("%v; it is given up", collectErr))
	limited, cancel := context.WithTimeout(ctx, passingLimit)
	defer cancel()
	if err := executor.Discard(limited, r.Store, id); err != nil {
		r.Notice(state.Say("the container of task %s is left for a later command to delete: %v", id, redact.Text(err.Error())))
	}
	_, err = r.Store.EditTask(id, func(t *state.Task) { replaceStuck(t, "the work that was left in its container was given up") })
	return err
}
