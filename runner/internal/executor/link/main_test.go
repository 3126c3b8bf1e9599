//go:build unix

package link

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner/internal/proc"
)

const (
	// waitLimit only keeps a broken test from hanging.
	waitLimit = time.Minute
	tick      = 2 * time.Millisecond
)

// TestMain lets the test binary be the resident that Attach starts.
func TestMain(m *testing.M) {
	if !slices.Equal(os.Args[1:], []string{"internal", "resident", "serve"}) {
		os.Exit(m.Run())
	}
	root, _ := os.Getwd()
	if err := Serve(root); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// network leads to a resident in this process, and breaks as a test says.
type network struct {
	resident *resident

	mu   sync.Mutex
	down bool
	// budget returns how many bytes may pass in one direction of a new connection.
	budget func() int
	last   net.Conn
	dials  int
}

func newNetwork(t testing.TB, environ ...string) *network {
	environ = append([]string{"PATH=" + os.Getenv("PATH")}, environ...)
	n := &network{resident: newResident(t.TempDir(), environ), budget: func() int { return math.MaxInt }}
	t.Cleanup(func() { n.resident.family.End(0) })
	return n
}

func (n *network) dial(context.Context) (io.ReadWriteCloser, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.down {
		return nil, net.ErrClosed
	}
	near, far := net.Pipe()
	n.last = near
	n.dials++
	go n.resident.serve(&breaking{Conn: far, left: n.budget()})
	return &breaking{Conn: near, left: n.budget()}, nil
}

// cut breaks the connection, and refuses new ones until restore.
func (n *network) cut() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.down = true
	_ = n.last.Close()
}

func (n *network) restore() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.down = false
}

func (n *network) connect(t testing.TB, options Options) *Conn {
	if options.Dial == nil {
		options.Dial = n.dial
	}
	c := newConn(t.Context(), options)
	c.shortestPause = 0
	require.NoError(t, c.connect(t.Context()))
	t.Cleanup(c.Close)
	return c
}

// breaking breaks in the middle of a write. Like a real network, it claims to have
// sent what is lost. Like an engine, it may put a complaint of its own in the stream.
type breaking struct {
	net.Conn
	left int
}

func (b *breaking) Write(data []byte) (int, error) {
	if len(data) <= b.left {
		b.left -= len(data)
		return b.Conn.Write(data)
	}
	_, _ = b.Conn.Write(data[:b.left])
	if b.left%2 == 1 {
		_, _ = b.Conn.Write(bytes.Repeat([]byte("error: connection reset\n"), 2000))
	}
	return len(data), b.Close()
}

func shell(script string) []string { return proc.ShellArgv(script) }

func start(t testing.TB, c *Conn, program Program) *Process {
	p, err := c.Start(program)
	require.NoError(t, err)
	return p
}

func finish(t testing.TB, p *Process) proc.Exit {
	select {
	case <-p.Done():
	case <-time.After(waitLimit):
		require.Fail(t, "the program did not end")
	}
	return p.Wait()
}

// output runs a program that must succeed, and returns all that it prints.
func output(t testing.TB, c *Conn, program Program) string {
	var out bytes.Buffer
	program.Stdout = &out
	program.Stderr = &out
	require.Equal(t, proc.Exit{}, finish(t, start(t, c, program)), out.String())
	return out.String()
}

// startAndRead starts a script, and returns the first line that it prints.
func startAndRead(t *testing.T, c *Conn, script string) (*Process, string) {
	r, w := io.Pipe()
	defer r.Close()
	p := start(t, c, Program{Argv: shell(script), Stdout: w})
	line, _, err := bufio.NewReader(r).ReadLine()
	require.NoError(t, err)
	return p, string(line)
}

func eventually(t *testing.T, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, waitLimit, tick)
}

func randomBytes(seed byte, count int) []byte {
	data := make([]byte, count)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}
