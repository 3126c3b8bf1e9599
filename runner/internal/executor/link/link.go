// Package link runs programs in a container, over a connection that may break at any time.
package link

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/proc"
)

// Protocol is the version of what the two sides say to each other.
const Protocol = 1

var (
	// ErrNoProgram means that the container has no such program.
	ErrNoProgram = errors.New("no such program in the container")
	// ErrProtocol means that the other side said something that the protocol does not allow.
	ErrProtocol = errors.New("the container broke the protocol")
	// ErrClosed means that Close was called.
	ErrClosed = errors.New("the link to the container is closed")
	// ErrTakenOver means that another process has connected to the container since.
	ErrTakenOver = errors.New("another process has taken over the container")
	// ErrRestarted means that the resident died, and what its programs wrote is lost. Their files are still there.
	ErrRestarted = errors.New("git-deckent was killed inside the container")
	// ErrDisconnected means that a request was not answered in time. It is still carried out if the connection returns.
	ErrDisconnected = errors.New("the container cannot be reached")

	errUnbuilt = errors.New("the link is not built yet")
)

// Attach joins in and out to the resident, which it starts if there is none. It runs in the container.
func Attach(root string, in io.Reader, out io.Writer) error { return errUnbuilt }

// Serve is the resident. It outlives every connection.
func Serve(root string) error { return errUnbuilt }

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

// Conn is the host's end of a link.
type Conn struct{}

// Connect dials once, and takes over from any earlier host. The context does not limit the link's life.
func Connect(ctx context.Context, options Options) (*Conn, error) { return nil, errUnbuilt }

// Program describes a program to run in the container.
type Program struct {
	Argv []string
	Dir  string
	// Env is added to the container's environment.
	Env []string
	// Secrets gives the program the container's secrets.
	Secrets bool
	// The streams are as in [proc.Spec].
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Start starts a program. While there is no connection, it waits for one.
func (c *Conn) Start(program Program) (*Process, error) {
	return c.StartContext(context.Background(), program)
}

// StartContext is Start, but waits only as long as ctx lasts. The context does not limit the program's life.
func (c *Conn) StartContext(ctx context.Context, program Program) (*Process, error) {
	return nil, errUnbuilt
}

// EndAll ends every program, those of earlier hosts too, and all that they started.
func (c *Conn) EndAll(ctx context.Context, grace time.Duration) error { return errUnbuilt }

// Secrets returns the values of the container's secrets.
func (c *Conn) Secrets() []string { return nil }

// Connected reports whether there is a connection now.
func (c *Conn) Connected() bool { return false }

// Done is closed when the link has ended for good.
func (c *Conn) Done() <-chan struct{} { return nil }

// Err says why the link has ended, and is nil until then.
func (c *Conn) Err() error { return nil }

// Close ends the link. The programs in the container go on.
func (c *Conn) Close() {}

// Process is a program in the container.
type Process struct{}

// Done is closed when the program has ended and its output is delivered, or when it is given up.
func (p *Process) Done() <-chan struct{} { return nil }

// Wait waits for Done. The code is -1 if Err is set.
func (p *Process) Wait() proc.Exit { return proc.Exit{} }

// Err says why the program was given up, in which case its output may be incomplete.
func (p *Process) Err() error { return nil }

// Stop ends the program, by force after grace. If the container does not answer, the program is given up.
func (p *Process) Stop(grace time.Duration) {}

// OutOfMemory reports whether the kernel killed a process for lack of memory while the program ran.
func (p *Process) OutOfMemory() bool { return false }
