package executor

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/runner/internal/executor/link"
	"github.com/git-deckent/git-deckent/state"
)

// Container is a running container with a checkout in [Dir]. It is safe for concurrent use.
type Container struct {
	place  Place
	engine engine.Engine
	found  engine.Container
	lock   *state.Lock
	// opened is the context with which the container was opened.
	opened context.Context
	// secrets are the entries that travel over the link.
	secrets []string
	// recovering is true if the owner has died. Nobody waits for a broken connection then.
	recovering bool
	// earliestEnd is when keep may be over. An engine counts from before the image is pulled.
	earliestEnd time.Time
	// collected is the moment up to which the work is in the worktree, once there has been a collection.
	collected atomic.Pointer[time.Time]

	// mu guards the record's HasWork, and the two fields below it.
	mu      sync.Mutex
	record  record
	link    *link.Conn
	failure *state.Failure
	lost    chan struct{}
	// gone is why the container has ended, once the engine has said so.
	gone atomic.Pointer[string]

	// collecting is full while a collection runs, and guards warned. Unlike with a mutex, the wait for it can be given up.
	collecting chan struct{}
	warned     map[string]bool
	// stopCollecting ends the regular collections, and waits for the one that is under way.
	stopCollecting func()

	closing  sync.Once
	closeErr error
}

func newContainer(ctx context.Context, place Place, of record) *Container {
	return &Container{
		place: place, opened: ctx, record: of, lost: make(chan struct{}),
		earliestEnd: time.Now().Add(time.Duration(place.Settings.Keep)),
		collecting:  make(chan struct{}, 1), warned: map[string]bool{}, stopCollecting: func() {},
	}
}

// Image is the image as the settings name it.
func (c *Container) Image() string {
	if c.place.Settings.Image != "" {
		return c.place.Settings.Image
	}
	return c.found.Image
}

// ImageID is what the engine resolved the image to.
func (c *Container) ImageID() string { return c.found.ImageID }

// Secrets returns the values of the worker's secrets, to be masked.
func (c *Container) Secrets() []string { return c.conn().Secrets() }

// Connected reports whether the link is up.
func (c *Container) Connected() bool { return c.conn().Connected() }

// Lost is closed when nothing can go on in the container. Err then says why.
func (c *Container) Lost() <-chan struct{} { return c.lost }

// Err is nil, or the [*state.Failure] of a lost container.
func (c *Container) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failure == nil {
		return nil
	}
	return c.failure
}

func (c *Container) conn() *link.Conn {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.link
}

func (c *Container) hasWork() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.record.HasWork
}

// setHasWork puts on record whether the container must be collected from before it is deleted.
func (c *Container) setHasWork(has bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.record.HasWork == has {
		return nil
	}
	changed := c.record
	changed.HasWork = has
	if err := changed.save(c.place.Store); err != nil {
		return err
	}
	c.record.HasWork = has
	return nil
}
