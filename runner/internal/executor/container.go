package executor

import (
	"context"
	"errors"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
)

var errMissing = errors.New("executors are not available yet")

// Container is a running container with a checkout in [Dir]. It is safe for concurrent use.
type Container struct{}

// OpenWorker makes a container with the task's worktree, and collects from it until it is closed.
// An error is a [*state.Failure], unless ctx has ended.
func OpenWorker(context.Context, Place, Worker) (*Container, error) { return nil, errMissing }

// OpenCheck makes a container with a checkout of the commit, and without secrets. Nothing is collected from it.
// An error is a [*state.Failure], unless ctx has ended.
func OpenCheck(_ context.Context, _ Place, _ string) (*Container, error) { return nil, errMissing }

// EndAll ends the programs, and whatever they have left running.
func (c *Container) EndAll() {}

// AroundSetup runs setup. What that changes in the checkout never counts as work.
func (c *Container) AroundSetup(_ context.Context, setup func() error) error { return setup() }

// Collect brings the work, the result file and the agent's conversation back.
func (c *Container) Collect(context.Context) error { return errMissing }

// Close ends the programs, collects, and deletes the container. An error means that not all work has come back.
func (c *Container) Close(context.Context) error { return errMissing }

// Lost is closed when the container is gone for good. Err then says why.
func (c *Container) Lost() <-chan struct{} { return nil }

// Err is nil, or the [*state.Failure] of a lost container.
func (c *Container) Err() error { return nil }

// Connected reports whether the link is up.
func (c *Container) Connected() bool { return false }

// Image is the image as the settings name it.
func (c *Container) Image() string { return "" }

// ImageID is what the engine resolved the image to.
func (c *Container) ImageID() string { return "" }

// Secrets returns the values of the worker's secrets, to be masked.
func (c *Container) Secrets() []string { return nil }

// ReadFile returns a regular file of the container. A missing one is [io/fs.ErrNotExist].
func (c *Container) ReadFile(_ context.Context, _ string, _ int64) ([]byte, error) {
	return nil, errMissing
}

// WriteFile writes a file in the container, and makes its folders.
func (c *Container) WriteFile(_ context.Context, _ string, _ []byte) error { return errMissing }

// Require fails with a [*state.Failure] if the image lacks the program.
func (c *Container) Require(_ context.Context, _ string) error { return errMissing }

// ImageOf returns the image that the place's containers have.
func ImageOf(place Place) (string, error) { return place.Settings.Image, nil }

// Recover collects from the task's containers whose owner has died, and then deletes them. An empty task means all.
func Recover(_ context.Context, _ *gitops.Repo, _ *state.Store, _ string, _ state.TaskID, _ func(string)) error {
	return nil
}

// Uncollected reports whether a container whose owner has died may still hold work of the task.
func Uncollected(*state.Store, state.TaskID) bool { return false }

// Discard deletes the task's containers whose owner has died, with whatever they hold.
func Discard(context.Context, *state.Store, state.TaskID) error { return nil }

// ShellCommand returns the local command that runs argv in the checkout of the task's running worker.
// An empty argv means a shell. The command is nil if the task has no such container.
func ShellCommand(_ context.Context, _ *state.Store, _ state.TaskID, _ []string, _ bool) ([]string, error) {
	return nil, nil
}
