package link

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"
)

// EndAll ends every program, those of earlier hosts too, and all that they started.
// If the container does not answer, the programs are given up.
func (c *Conn) EndAll(ctx context.Context, grace time.Duration) error {
	return c.endPrograms(ctx, kindEndAll, stopRequest{Grace: grace}, c.running())
}

// endPrograms makes sure that nobody waits for these processes for ever, whether or not the request arrives.
func (c *Conn) endPrograms(ctx context.Context, k kind, request stopRequest, processes []*Process) error {
	ctx, cancel := context.WithTimeoutCause(ctx, request.Grace+answerLimit, ErrDisconnected)
	defer cancel()
	_, err := c.await(ctx, c.request(message(k, c.newID(), request)))
	for _, p := range processes {
		if err != nil {
			p.giveUp(err)
		} else {
			go p.giveUpIfDisconnected()
		}
	}
	return err
}

func (c *Conn) newID() uint32 {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	return c.lastID
}

// request sends a frame, and returns where its answer will arrive.
func (c *Conn) request(f frame) <-chan answer {
	answered := make(chan answer, 1)
	c.mu.Lock()
	c.requests[f.ID] = answered
	c.mu.Unlock()
	c.channel.send(f)
	return answered
}

func (c *Conn) await(ctx context.Context, answered <-chan answer) (answer, error) {
	select {
	case reply := <-answered:
		return reply, nil
	case <-ctx.Done():
		return answer{}, context.Cause(ctx)
	case <-c.Done():
		return answer{}, c.Err()
	}
}

// running returns the processes whose exit has not arrived.
func (c *Conn) running() []*Process {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Values(c.processes))
}

func (c *Conn) forget(p *Process) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.processes, p.id)
}

// handle takes the resident's frames.
func (c *Conn) handle(f frame) error {
	if f.Kind == kindAnswer {
		return c.takeAnswer(f)
	}
	c.mu.Lock()
	p := c.processes[f.ID]
	c.mu.Unlock()
	switch {
	case p == nil && f.Kind == kindCredit:
		return nil // for input that was still being passed on when its program ended
	case p == nil:
		return f.unexpected()
	case f.Kind == kindData && p.outputs[f.Stream] != nil:
		return p.outputs[f.Stream].put(f.payload)
	case f.Kind == kindCredit:
		return p.input.takeCredit(f)
	case f.Kind == kindExit:
		return p.takeExit(f)
	}
	return f.unexpected()
}

func (c *Conn) takeAnswer(f frame) error {
	var reply answer
	if err := f.decode(&reply); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	answered, found := c.requests[f.ID]
	if !found {
		return f.unexpected()
	}
	delete(c.requests, f.ID)
	if reply.err() != nil {
		delete(c.processes, f.ID) // it did not start, so no exit will follow
	}
	answered <- reply
	return nil
}

func (a answer) err() error {
	if a.NoProgram {
		return ErrNoProgram
	}
	return errorOf(a.Error)
}

// errorOf turns the resident's words, if there are any, into an error.
func errorOf(text string) error {
	if text == "" {
		return nil
	}
	return errors.New(plainLine(text))
}
