package executor

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox/agenthome"
)

// OpenWorker makes a container with the task's worktree, and collects from it until it is closed.
// An error is a [*state.Failure], unless ctx has ended.
func OpenWorker(ctx context.Context, place Place, worker Worker) (*Container, error) {
	reports, err := filepath.Rel(place.Store.Path(), worker.Reports)
	if err != nil {
		return nil, unsent(err)
	}
	c := newContainer(ctx, place, record{
		Task: place.Task.ID, Role: roleWorker, Reports: reports, Agent: agenthome.Recognize(worker.Agent, worker.Program),
	})
	// Sending the worktree again would make the work in an earlier container impossible to collect.
	if err := Recover(ctx, place.Repo, place.Store, place.Program, place.Task.ID, place.Warn); err != nil && Uncollected(place.Store, place.Task.ID) {
		return nil, asFailure(ctx, place.Name, err)
	}
	if err := c.open(ctx, c.sendWorktree, c.sendResult, c.sendConversation); err != nil {
		return nil, err
	}
	c.collectRegularly()
	return c, nil
}

// OpenCheck makes a container with a checkout of the commit, and without secrets. Nothing is collected from it.
// Its history goes back to the baseline, if there is one. An error is a [*state.Failure], unless ctx has ended.
func OpenCheck(ctx context.Context, place Place, commit, baseline string) (*Container, error) {
	of := record{Role: roleDoctor}
	if place.Task != nil {
		of = record{Task: place.Task.ID, Role: roleCheck}
	}
	c := newContainer(ctx, place, of)
	if err := c.open(ctx, func(ctx context.Context) error { return c.sendCommit(ctx, commit, baseline) }); err != nil {
		return nil, err
	}
	return c, nil
}

// open makes the container and fills it. After an error nothing is left, if the engine can be reached.
func (c *Container) open(ctx context.Context, fill ...func(context.Context) error) error {
	if err := c.announce(ctx); err != nil {
		return asFailure(ctx, c.place.Name, err)
	}
	if err := c.create(ctx); err != nil {
		c.deleteUnmade(ctx, err)
		return asFailure(ctx, c.place.Name, err)
	}
	err := c.connectFirst(ctx)
	if err == nil {
		err = together(ctx, fill...)
	}
	if err != nil {
		err = cmp.Or(c.Err(), err)
		c.delete(ctx)
		return asFailure(ctx, c.place.Name, err)
	}
	return nil
}

// announce writes the record, so that a container is never made without one.
func (c *Container) announce(ctx context.Context) (err error) {
	if _, err := ImageOf(c.place); err != nil {
		return err
	}
	if c.record.Role != roleCheck {
		c.secrets, err = c.place.secretsFromEnvironment()
		if err != nil {
			return err
		}
	}
	c.engine, err = engineAt(ctx, c.place.address())
	if err != nil {
		return err
	}
	c.record.Name = newName(c.record.Task, c.record.Role)
	c.record.Executor = c.place.Name
	c.record.Address = c.engine.Address()
	c.noteExpiry()
	c.lock, err = c.place.Store.Lock(ctx, c.record.lockName())
	if err != nil {
		return err
	}
	if err := c.record.save(c.place.Store); err != nil {
		_ = c.record.remove(c.place.Store, c.lock)
		return err
	}
	return nil
}

func (c *Container) create(ctx context.Context) (err error) {
	settings := c.place.Settings
	spec := engine.Spec{
		Name: c.record.Name, Task: string(c.record.Task), Role: c.record.Role,
		Image: settings.Image, CPU: settings.CPU, Memory: settings.Memory, Keep: time.Duration(settings.Keep),
		Template: []byte(settings.TemplateText), Options: settings.Options,
	}
	if c.place.isKubernetes() && c.record.Role != roleCheck {
		spec.Secrets = settings.Secrets
	}
	c.found, err = c.engine.Create(ctx, spec, c.place.progress)
	if err != nil {
		return err
	}
	c.noteExpiry() // the time that it was pending does not count
	return nil
}

func (c *Container) noteExpiry() {
	c.record.Expires = time.Now().Add(time.Duration(c.place.Settings.Keep)).UTC()
}
