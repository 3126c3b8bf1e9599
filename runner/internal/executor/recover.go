package executor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"time"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
)

// Recover collects from the task's containers whose owner has died or given up, and then deletes them.
// An empty task means all. The error says what stays, and why.
func Recover(ctx context.Context, repo *gitops.Repo, store *state.Store, program string, task state.TaskID, warn func(string)) error {
	var warning sync.Mutex
	place := Place{Repo: repo, Store: store, Program: program}
	if warn != nil {
		place.Warn = func(text string) {
			warning.Lock()
			defer warning.Unlock()
			warn(text)
		}
	}
	return eachAbandoned(ctx, place, task, (*Container).recover)
}

// Discard deletes the task's containers whose owner has died or given up, with whatever they hold.
// If the engine cannot be reached, that work is given up all the same, and [Recover] deletes them later.
func Discard(ctx context.Context, store *state.Store, task state.TaskID) error {
	return eachAbandoned(ctx, Place{Store: store}, task, func(c *Container, ctx context.Context) (err error) {
		if err := c.setHasWork(false); err != nil {
			return err
		}
		c.engine, err = engineAt(ctx, c.record.Address)
		if err != nil {
			return err
		}
		return c.tryDelete(ctx)
	})
}

// Uncollected reports whether a container whose owner has died or given up may still hold work of the task.
func Uncollected(store *state.Store, task state.TaskID) bool {
	records, err := recordsOf(store, task)
	return err != nil || slices.ContainsFunc(records, func(r *record) bool { return r.HasWork && !store.Held(r.lockName()) })
}

// eachAbandoned takes over the containers that have no owner, a few at a time.
func eachAbandoned(ctx context.Context, place Place, task state.TaskID, handle func(*Container, context.Context) error) error {
	records, err := recordsOf(place.Store, task)
	errs := make([]error, len(records))
	slots := make(chan struct{}, 8)
	var group sync.WaitGroup
	for i, found := range records {
		if place.Store.Held(found.lockName()) {
			continue
		}
		slots <- struct{}{}
		group.Go(func() {
			defer func() { <-slots }()
			errs[i] = takeOver(ctx, place, found, handle)
		})
	}
	group.Wait()
	return errors.Join(err, errors.Join(errs...))
}

func takeOver(ctx context.Context, place Place, found *record, handle func(*Container, context.Context) error) error {
	lock, err := place.Store.TryLock(found.lockName(), 200*time.Millisecond)
	if errors.Is(err, state.ErrBusy) {
		return nil // another process is recovering it
	} else if err != nil {
		return err
	}
	defer lock.Release()
	current, err := readRecord(place.Store, found.file())
	if errors.Is(err, fs.ErrNotExist) {
		return found.remove(place.Store, lock) // its owner has finished since we looked
	} else if err != nil {
		return err
	}
	place.Name = current.Executor
	c := newContainer(ctx, place, *current)
	c.lock = lock
	c.recovering = true
	defer c.release()
	return handle(c, ctx)
}

func (c *Container) recover(ctx context.Context) error {
	err := c.find(ctx)
	switch {
	case err != nil && c.record.hasExpired():
		c.warnOfLoss("the time for which it was kept is over")
		return c.record.remove(c.place.Store, c.lock)
	case err != nil && c.record.HasWork:
		return c.stays(err)
	case err != nil:
		return fmt.Errorf("the container %s could not be deleted yet: %w", c.record.Name, err)
	case c.found.Ended != "" || !c.record.HasWork:
		c.warnOfLoss(c.found.Ended)
		return c.tryDelete(ctx)
	}
	c.place.Task, err = c.place.Store.Task(c.record.Task)
	if err != nil {
		return c.stays(err)
	}
	isGone, err := c.collectLast(ctx)
	if isGone {
		c.warnOfLoss(c.ended(ctx))
	} else if err != nil {
		return c.stays(err)
	}
	return c.tryDelete(ctx)
}

// find asks the engine for the container of a record, if that has work in it.
func (c *Container) find(ctx context.Context) (err error) {
	c.engine, err = engineAt(ctx, c.record.Address)
	if err != nil || !c.record.HasWork {
		return err
	}
	c.found, err = c.engine.Find(ctx, c.record.Name)
	return err
}

func (c *Container) warnOfLoss(why string) {
	if c.record.HasWork {
		c.place.warn(fmt.Sprintf("the container of task %s is gone (%s), so its worktree has the work that was last collected", c.record.Task, why))
	}
}
