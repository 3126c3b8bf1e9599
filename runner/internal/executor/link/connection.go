package link

import (
	"bufio"
	"context"
	"errors"
	"io"
	"sync"
	"time"
)

var errSilent = errors.New("the connection has gone silent")

// connection is one call of Attach, as the host or the resident sees it.
type connection struct {
	in  *bufio.Reader
	out io.Writer
	// ctx ends with the connection, and its cause says why.
	ctx    context.Context
	cancel context.CancelCauseFunc
	// closeStreams returns once they are closed, whoever called it first.
	closeStreams func()
}

// openConnection makes a connection that ends with ctx at the latest.
func openConnection(ctx context.Context, open func(context.Context) (io.ReadWriteCloser, error)) (*connection, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	streams, err := open(ctx)
	if err != nil {
		cancel(err)
		return nil, err
	}
	c := &connection{in: bufio.NewReader(streams), out: streams, ctx: ctx, cancel: cancel}
	c.closeStreams = sync.OnceFunc(func() { _ = streams.Close() })
	context.AfterFunc(ctx, c.closeStreams)
	return c, nil
}

// end closes the connection, and returns the first reason that there was for it.
func (c *connection) end(reason error) error {
	c.cancel(reason)
	c.closeStreams()
	return context.Cause(c.ctx)
}

// carry moves a channel's frames until the connection ends, and says why it did.
func (c *connection) carry(ch *channel) error {
	added := make(chan struct{}, 1)
	ch.mu.Lock()
	// A connection that was replaced while it said hello must not take the place of its successor.
	if c.ctx.Err() == nil {
		ch.added = added
	}
	ch.mu.Unlock()

	heard := make(chan struct{}, 1)
	go c.write(ch, added)
	go c.watch(heard, wallClock)
	return c.end(c.read(ch, heard))
}

func (c *connection) read(ch *channel, heard chan<- struct{}) error {
	for {
		f, err := readFrame(c.in)
		if err != nil {
			return err
		}
		select {
		case heard <- struct{}{}:
		default:
		}
		if err := ch.receive(f); err != nil {
			return err
		}
	}
}

// write leaves it to read to end a broken connection, so that the last frames of a dying container still arrive.
func (c *connection) write(ch *channel, added <-chan struct{}) {
	pings := time.NewTicker(pingPause)
	defer pings.Stop()
	var last uint64
	for {
		f, found := ch.next(last)
		if found {
			last = f.Number
		} else {
			select {
			case <-added:
				continue
			case <-c.ctx.Done():
				return
			case <-pings.C:
				f.Kind = kindPing
			}
		}
		if writeFrame(c.out, ch.stamp(f)) != nil {
			return
		}
	}
}

// wallClock, unlike the clock of timers, goes on while a laptop sleeps.
func wallClock() time.Time { return time.Now().Round(0) }

// watch ends the connection once nothing has been heard for too long.
func (c *connection) watch(heard <-chan struct{}, now func() time.Time) {
	looks := time.NewTicker(time.Second)
	defer looks.Stop()
	lastHeard := now()
	for {
		select {
		case <-c.ctx.Done():
			return
		case <-heard:
			lastHeard = now()
		case <-looks.C:
			if now().Sub(lastHeard).Abs() > silenceLimit {
				c.cancel(errSilent)
			}
		}
	}
}
