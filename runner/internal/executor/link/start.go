package link

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
)

// Program describes a program to run in the container.
type Program struct {
	// Argv[0] is relative to Dir if it has a slash, and is otherwise looked up in the program's own PATH.
	Argv []string
	Dir  string
	// Env is added to the container's environment.
	Env []string
	// Secrets gives the program the container's secrets.
	Secrets bool
	// A nil stream is the null device. If Stdout and Stderr are the same writer, it gets both in
	// the order written. A file may be closed after Start if it is Stdin, and otherwise only after Done.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Start starts a program. While there is no connection, it waits for one.
func (c *Conn) Start(program Program) (*Process, error) {
	return c.StartContext(context.Background(), program)
}

// StartContext is Start, but waits only as long as ctx lasts. The context does not limit the program's life.
func (c *Conn) StartContext(ctx context.Context, program Program) (*Process, error) {
	if len(program.Argv) == 0 {
		return nil, errors.New("start program: empty command")
	}
	p, err := c.start(ctx, program)
	if err != nil {
		return nil, fmt.Errorf("start %s: %w", program.Argv[0], err)
	}
	return p, nil
}

func (c *Conn) start(ctx context.Context, program Program) (*Process, error) {
	request := program.request()
	f := message(kindStart, c.newID(), request)
	if len(f.payload) > maxPayload {
		return nil, errors.New("the arguments and the environment are too long")
	}
	if err := c.awaitConnection(ctx); err != nil {
		return nil, err
	}

	p := c.newProcess(f.ID, request)
	reply, err := c.await(ctx, c.request(f))
	if err != nil {
		p.abandon(err)
		return nil, err
	}
	if err := reply.err(); err != nil {
		return nil, err
	}
	if request.Stdin {
		if err := p.feed(program.Stdin); err != nil {
			p.abandon(err)
			return nil, err
		}
	}
	go p.deliver(map[stream]io.Writer{stdout: program.Stdout, stderr: program.Stderr})
	return p, nil
}

// awaitConnection keeps requests that their callers give up on from piling up during a long break.
func (c *Conn) awaitConnection(ctx context.Context) error {
	select {
	case <-c.whenUp():
	case <-ctx.Done():
	case <-c.Done():
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	return c.Err()
}

func (p Program) request() startRequest {
	merged := p.Stdout != nil && reflect.ValueOf(p.Stdout).Comparable() && p.Stdout == p.Stderr
	return startRequest{
		Argv:    p.Argv,
		Env:     p.Env,
		Dir:     []byte(p.Dir),
		Secrets: p.Secrets,
		Stdin:   p.Stdin != nil,
		Stdout:  p.Stdout != nil,
		Stderr:  p.Stderr != nil && !merged,
		Merged:  merged,
	}
}

// outputs returns the streams that the resident sends.
func (r startRequest) outputs() []stream {
	var streams []stream
	if r.Stdout {
		streams = append(streams, stdout)
	}
	if r.Stderr {
		streams = append(streams, stderr)
	}
	return streams
}
