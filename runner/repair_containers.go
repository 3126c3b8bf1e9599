package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/git-deckent/git-deckent/runner/internal/executor"
	"github.com/git-deckent/git-deckent/runner/internal/redact"
	"github.com/git-deckent/git-deckent/state"
)

const (
	// passingLimit is how long a command that is about something else tries to recover containers.
	passingLimit = 30 * time.Second
	// collectLimit is how long one tries that needs a task's work.
	collectLimit = 10 * time.Minute
	// recoveryPause is how long commands leave an engine alone after that has failed.
	recoveryPause = 10 * time.Minute
	// recoveriesAtOnce bounds the connections that recovery has open.
	recoveriesAtOnce = 8

	// failedRecovery names the cache's entry for the time of the last failure.
	failedRecovery = "failed-recovery"
)

// recoverContainers collects from the containers whose owner has died, and deletes them.
func (r *Runner) recoverContainers(ctx context.Context, tasks []*state.Task) {
	r.recoverInPassing(ctx, func(ctx context.Context) error { return r.recoverAll(ctx, tasks) })
	for _, task := range tasks {
		if r.uncollected(task) && !r.Store.Held(task.ID.Name()) {
			r.Notice(state.Say("some work of task %s may still be in its container; collect it with 'git deckent doctor --fix'", task.ID))
		}
	}
}

// recoverInPassing lets an engine that does not answer delay one command, and then leaves it alone for a while.
func (r *Runner) recoverInPassing(ctx context.Context, recovery func(context.Context) error) {
	if since := time.Since(state.Cached[time.Time](r.Store, failedRecovery)); since >= 0 && since < recoveryPause {
		return
	}
	limited, cancel := context.WithTimeout(ctx, passingLimit)
	defer cancel()
	if err := recovery(limited); err != nil && ctx.Err() == nil {
		r.Store.Cache(failedRecovery, time.Now())
		r.Notice(state.Say("containers were left behind, and could not be recovered: %v", redact.Text(err.Error())))
	}
}

// recoverBeforeClean ends a pause early, since a clean is to leave nothing behind.
func (r *Runner) recoverBeforeClean(ctx context.Context) {
	if state.Cached[time.Time](r.Store, failedRecovery).IsZero() {
		return
	}
	r.Store.Cache(failedRecovery, time.Time{})
	if tasks, err := r.Store.LiveTasks(); err == nil {
		r.recoverInPassing(ctx, func(ctx context.Context) error { return r.recoverAll(ctx, tasks) })
	}
}

// recoverAll goes on past a task that fails, since another may have another engine.
func (r *Runner) recoverAll(ctx context.Context, tasks []*state.Task) error {
	var all errgroup.Group
	all.SetLimit(recoveriesAtOnce)
	for _, task := range tasks {
		if r.uncollected(task) {
			all.Go(func() error { return r.collectUnlessBusy(ctx, task.ID) })
		}
	}
	err := all.Wait()
	if !slices.ContainsFunc(tasks, r.uncollected) {
		return errors.Join(err, executor.Recover(ctx, r.Repo, r.Store, r.options.Program, "", r.noticeText))
	}
	// Work is collected only under its task's lock, so the containers without any are deleted task by task.
	for _, task := range tasks {
		if task.Executor != "" && !r.uncollected(task) && ctx.Err() == nil {
			err = errors.Join(err, executor.Recover(ctx, r.Repo, r.Store, r.options.Program, task.ID, r.noticeText))
		}
	}
	return err
}

func (r *Runner) collectUnlessBusy(ctx context.Context, id state.TaskID) error {
	lock, err := r.Store.TryLock(id.Name(), 200*time.Millisecond)
	if errors.Is(err, state.ErrBusy) {
		return nil
	} else if err != nil {
		return err
	}
	defer lock.Release()
	return r.collect(ctx, id)
}

// repairContainers is [Runner.recoverContainers] for a user who has asked for it, and so will wait.
func (r *Runner) repairContainers(ctx context.Context, tasks []*state.Task) (done []string, err error) {
	waiting := slices.DeleteFunc(slices.Clone(tasks), func(task *state.Task) bool { return !r.uncollected(task) })
	limited, cancel := context.WithTimeout(ctx, collectLimit)
	defer cancel()
	err = r.recoverAll(limited, waiting)
	for _, task := range waiting {
		if !r.uncollected(task) {
			done = append(done, fmt.Sprintf("%s: its work is collected from its container", task.ID))
		}
	}
	return done, err
}

func (r *Runner) noticeText(text string) { r.Notice(state.Say("%v", redact.Text(text))) }
