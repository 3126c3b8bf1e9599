package executor

import (
	"context"
	"errors"
	"sync"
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

	// mu guards the record's HasWork, and the two fields below it.
	mu      sync.Mutex
	record  record
	link    *link.Conn
	failure *state.Failure
	lost    chan struct{}

	// collecting lets one collection run at a time, and guards warned.
	collecting sync.Mutex
	warned     map[string]bool
	// stopCollecting ends the regular collections, and waits for the one that is under way.
	stopCollecting func()

	closing  sync.Once
	closeErr error
}

func newContainer(ctx context.Context, place Place, of record) *Container {
	return &Container{place: place, opened: ctx, record: of, lost: make(chan struct{}), warned: map[string]bool{}, stopCollecting: func() {}}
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

// connect makes a new link.
func (c *Container) connect(ctx context.Context) error {
	conn, err := link.Connect(ctx, link.Options{Dial: c.dial, Gone: c.whyGone, Changed: c.place.Changed, Secrets: c.secrets})
	if err != nil {
		return err
	}
	c.mu.Lock()
	c.link = conn
	c.mu.Unlock()
	go func() {
		<-conn.Done()
		c.noteEnd(conn)
	}()
	return nil
}

// noteEnd takes the container for lost if its link has ended, unless we closed that ourselves.
func (c *Container) noteEnd(conn *link.Conn) {
	err := conn.Err()
	if failure, isFailure := errors.AsType[*state.Failure](err); isFailure {
		c.lose(failure)
	} else if err != nil && !errors.Is(err, link.ErrClosed) {
		c.lose(lost(err.Error()))
	}
}

// lose keeps the first reason.
func (c *Container) lose(failure *state.Failure) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failure == nil {
		c.failure = failure
		close(c.lost)
	}
}

// whyGone is nil for as long as it is worth connecting again.
func (c *Container) whyGone(ctx context.Context) error {
	if ended := c.ended(ctx); ended != "" {
		return lost(ended)
	}
	if c.recovering {
		return errors.New("the connection broke")
	}
	return nil
}

// ended says why the container is gone for good. It is empty if it runs, or if the engine cannot tell.
func (c *Container) ended(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	found, err := c.engine.Find(ctx, c.record.Name)
	switch {
	case err != nil && c.record.hasExpired():
		return "the time for which it was kept is over"
	case err != nil:
		return ""
	case found.Ended == "" && found.ID != c.found.ID:
		return "another has taken its place"
	}
	return found.Ended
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
