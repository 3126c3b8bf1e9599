package executor

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/git-deckent/git-deckent/internal/git/parcel"
	"github.com/git-deckent/git-deckent/internal/git/private"
	"github.com/git-deckent/git-deckent/runner/internal/executor/resident"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/worktree"
)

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

func (c *Container) sendCommit(ctx context.Context, commit, baseline string) (err error) {
	options := parcel.SendOptions{Base: baseline, History: c.place.Settings.History, FilesFrom: c.place.Home}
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
