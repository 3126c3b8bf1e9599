package executor

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/proc"
)

// connection is a running 'kubectl exec' or its like.
type connection struct {
	name    string
	process *proc.Process
	stdin   *os.File
	stdout  *os.File
	output  *bufio.Reader
	stderr  lastWords
}

// dial connects to the resident, and installs it first if the container has none.
func (c *Container) dial(ctx context.Context) (io.ReadWriteCloser, error) {
	argv := c.engine.Exec(c.found, []string{"sh", "-c", startScript()}, false)
	dir := ""
	if c.record.Address.Program != kubectl {
		dir = os.TempDir() // when memory runs out, podman leaves a file in its folder, which must not be a checkout
	}
	conn, err := startConnection(argv, dir)
	if err != nil {
		return nil, err
	}
	conn.name = c.record.Address.Program
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	defer stop()
	if err := c.install(ctx, conn); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

func startConnection(argv []string, dir string) (*connection, error) {
	childIn, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childIn.Close()
	stdout, childOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdin.Close())
	}
	defer childOut.Close()

	conn := &connection{stdin: stdin, stdout: stdout, output: bufio.NewReader(stdout)}
	conn.process, err = proc.NewFamily("").Start(proc.Spec{Argv: argv, Dir: dir, Stdin: childIn, Stdout: childOut, Stderr: &conn.stderr})
	if err != nil {
		return nil, errors.Join(err, stdin.Close(), stdout.Close())
	}
	return conn, nil
}

func (c *connection) Write(p []byte) (int, error) { return c.stdin.Write(p) }

func (c *connection) Read(p []byte) (int, error) {
	n, err := c.output.Read(p)
	return n, c.explain(err)
}

// explain replaces the end of the output with the program's reason for ending.
func (c *connection) explain(err error) error {
	if !errors.Is(err, io.EOF) {
		return err
	}
	select {
	case <-c.process.Done():
		return fmt.Errorf("%s exec ended: %s", c.name, cmp.Or(c.stderr.String(), c.process.Wait().String()))
	case <-time.After(2 * time.Second):
		return fmt.Errorf("%s exec closed its output", c.name)
	}
}

// Close ends the program at once. The resident notices, and goes on without it.
func (c *connection) Close() error {
	_ = c.stdin.Close()
	c.process.Stop(time.Second)
	_ = c.stdout.Close()
	return nil
}
