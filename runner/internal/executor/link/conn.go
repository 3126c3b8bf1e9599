package link

import (
	"context"
	"crypto/rand"
	"io"
	"slices"
	"sync"
	"time"
)

// closeLimit bounds the wait for a function of Options that ignores its context, or that called Close itself.
const closeLimit = 5 * time.Second

// Options say how to reach a container.
type Options struct {
	// Dial returns the streams of a new call of Attach. Its context lasts as long as they are in use.
	// Close must unblock Read and Write. An error of Read is reported as the cause of a failure to connect.
	Dial func(context.Context) (io.ReadWriteCloser, error)
	// Gone is asked whenever the connection breaks or cannot be made again. An error ends the link, and becomes its Err.
	Gone func(context.Context) error
	// Changed, if set, is told when the connection breaks and when it is back.
	Changed func(connected bool)
	// Secrets are entries such as "KEY=value", which the resident adds to the container's own secrets, in memory.
	Secrets []string
}

// Conn is the host's end of a link. It is safe for concurrent use.
type Conn struct {
	options Options
	name    string
	channel channel
	secrets []string
	// shortestPause is the first of the growing pauses between attempts to connect again.
	shortestPause time.Duration

	// ctx ends with the link, and its cause says why. Once nothing more can arrive, finished is closed.
	ctx      context.Context
	cancel   context.CancelCauseFunc
	finished chan struct{}

	mu sync.Mutex
	// up is closed while there is a connection.
	up        chan struct{}
	lastID    uint32
	requests  map[uint32]chan answer
	processes map[uint32]*Process
}

// Connect dials once, and takes over from any earlier host. The context does not limit the link's life.
func Connect(ctx context.Context, options Options) (*Conn, error) {
	c := newConn(ctx, options)
	if err := c.connect(ctx); err != nil {
		return nil, err
	}
	return c, nil
}

func newConn(ctx context.Context, options Options) *Conn {
	c := &Conn{
		options:       options,
		name:          rand.Text(),
		shortestPause: shortestPause,
		finished:      make(chan struct{}),
		up:            make(chan struct{}),
		requests:      map[uint32]chan answer{},
		processes:     map[uint32]*Process{},
	}
	c.channel.handle = c.handle
	c.ctx, c.cancel = context.WithCancelCause(context.WithoutCancel(ctx))
	return c
}

func (c *Conn) connect(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, firstDialLimit, ErrDisconnected)
	defer cancel()
	first, reply, err := c.dial(ctx, hello{Host: c.name, Secrets: c.options.Secrets})
	if err != nil {
		c.cancel(err)
		return err
	}
	c.secrets = reply.Secrets
	close(c.up)
	go c.run(first)
	return nil
}

// Secrets returns the values of the container's secrets.
func (c *Conn) Secrets() []string { return slices.Clone(c.secrets) }

// Connected reports whether there is a connection now.
func (c *Conn) Connected() bool { return c.Err() == nil && isClosed(c.whenUp()) }

func (c *Conn) whenUp() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.up
}

// Done is closed when the link has ended for good.
func (c *Conn) Done() <-chan struct{} { return c.ctx.Done() }

// Err says why the link has ended, and is nil until then.
func (c *Conn) Err() error { return context.Cause(c.ctx) }

// Close ends the link, and gives up its processes. In the container they go on.
func (c *Conn) Close() {
	c.cancel(ErrClosed)
	select {
	case <-c.finished:
	case <-time.After(closeLimit):
	}
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
