package link

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"time"
)

const (
	// The first Dial may have a program to copy in, or a login to wait for.
	firstDialLimit = 5 * time.Minute
	// attemptLimit bounds each later Dial, and each call of Gone.
	attemptLimit = time.Minute

	shortestPause = 200 * time.Millisecond
	longestPause  = 15 * time.Second
)

// run keeps the link connected until it ends.
func (c *Conn) run(conn *connection) {
	defer close(c.finished)
	var pause time.Duration
	for conn != nil {
		began := time.Now()
		err := conn.carry(&c.channel)
		// A connection that breaks at once counts as a failed attempt.
		if time.Since(began) > pingPause {
			pause = 0
		}
		conn = c.reconnect(err, &pause)
	}
	for _, p := range c.running() {
		p.giveUp(c.Err())
	}
}

// reconnect returns a new connection in place of one that broke, or nil once the link has ended.
func (c *Conn) reconnect(err error, pause *time.Duration) *connection {
	if !c.survives(err) {
		return nil
	}
	c.setConnected(false)
	for {
		c.endIfGone()
		// Many tasks lose their connections together, and should not all come back together.
		select {
		case <-time.After(*pause/2 + rand.N(*pause/2+1)):
		case <-c.Done():
		}
		if c.Err() != nil {
			return nil
		}
		*pause = min(max(2**pause, c.shortestPause), longestPause)

		conn, err := c.dialAgain()
		if err == nil {
			c.setConnected(true)
			return conn
		}
		if !c.survives(err) {
			return nil
		}
	}
}

func (c *Conn) dialAgain() (*connection, error) {
	ctx, cancel := context.WithTimeoutCause(c.ctx, attemptLimit, errSilent)
	defer cancel()
	conn, _, err := c.dial(ctx, hello{Host: c.name, Resume: true})
	return conn, err
}

// survives reports whether the link outlives a connection's error, and ends it if not.
func (c *Conn) survives(err error) bool {
	slog.Debug("the connection to the container ended", "error", err)
	if errors.Is(err, ErrProtocol) || errors.Is(err, ErrTakenOver) || errors.Is(err, ErrRestarted) {
		c.cancel(err)
	}
	return c.Err() == nil
}

func (c *Conn) endIfGone() {
	if c.options.Gone == nil {
		return
	}
	ctx, cancel := context.WithTimeout(c.ctx, attemptLimit)
	defer cancel()
	// An engine that did not answer in time has said nothing about the container.
	if err := c.options.Gone(ctx); err != nil && ctx.Err() == nil {
		c.cancel(err)
	}
}

func (c *Conn) setConnected(connected bool) {
	c.mu.Lock()
	if connected {
		close(c.up)
	} else {
		c.up = make(chan struct{})
	}
	c.mu.Unlock()
	if c.options.Changed != nil {
		c.options.Changed(connected)
	}
}
