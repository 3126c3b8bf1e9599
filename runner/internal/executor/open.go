package executor

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/git-deckent/git-deckent/internal/git/parcel"
	"github.com/git-deckent/git-deckent/internal/git/private"
	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/runner/internal/executor/resident"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox/agenthome"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/worktree"
)

// OpenWorker makes a container with the task's worktree, and collects from it until it is closed.
// An error is a [*state.Failure], unless ctx has ended.
func OpenWorker(ctx context.Context, place Place, worker Worker) (*Container, error) {
	c := newContainer(ctx, place, record{
		Task: place.Task.ID, Role: roleWorker, Worktree: place.Task.Path,
		Reports: worker.Reports, Agent: agenthome.Recognize(worker.Agent, worker.Program),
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
// An error is a [*state.Failure], unless ctx has ended.
func OpenCheck(ctx context.Context, place Place, commit string) (*Container, error) {
	of := record{Role: roleDoctor}
	if place.Task != nil {
		of = record{Task: place.Task.ID, Role: roleCheck}
	}
	c := newContainer(ctx, place, of)
	if err := c.open(ctx, func(ctx context.Context) error { return c.sendCommit(ctx, commit) }); err != nil {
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
	err := c.connect(ctx)
	if err == nil {
		err = together(ctx, fill...)
	} else if ended := c.ended(ctx); ended != "" {
		err = lost(ended)
	}
	if err != nil {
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
	c.record.Expires = time.Now().Add(spec.Keep).UTC()
	return nil
}

func (c *Container) sendWorktree(ctx context.Context) error {
	task := c.place.Task
	checkout, err := c.place.Repo.CheckoutAt(task.Path)
	if err != nil {
		return unsent(err)
	}
	options := parcel.SendOptions{
		Base: cmp.Or(task.Lineage.Base, task.Baseline), History: c.place.Settings.History,
		Branch: task.Branch, KeepUnder: task.ID.Ref("container/"),
	}
	if c.place.Settings.Include {
		options.Files, err = private.Read(checkout.GitDir)
		if err != nil {
			return unsent(err)
		}
	}
	return c.sendParcel(ctx, func(w io.Writer) error { return parcel.Send(ctx, w, checkout, options) })
}

func (c *Container) sendCommit(ctx context.Context, commit string) (err error) {
	options := parcel.SendOptions{History: c.place.Settings.History, FilesFrom: c.place.Home}
	if c.place.Settings.Include {
		options.Files, err = worktree.NewManager(c.place.Repo, c.place.Store).IncludedFiles(ctx, c.place.Home)
		if err != nil {
			return unsent(err)
		}
	}
	return c.sendParcel(ctx, func(w io.Writer) error { return parcel.SendCommit(ctx, w, c.place.Repo, commit, options) })
}

func (c *Container) sendParcel(ctx context.Context, write func(io.Writer) error) error {
	err := c.push(ctx, call{command: resident.Unpack}, func(w io.Writer) error { return unsent(write(w)) })
	if err != nil {
		return fmt.Errorf("make the checkout in the container: %w", err)
	}
	return nil
}

// unsent is the failure of a checkout that cannot be read. That concerns one task, and not the executor.
func unsent(err error) error {
	if err == nil {
		return nil
	}
	return &state.Failure{Kind: state.FailureSetup, Message: "the work could not be sent to the container: " + err.Error()}
}
