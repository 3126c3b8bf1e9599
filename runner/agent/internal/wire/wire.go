// Package wire talks to an agent in lines of JSON, and survives whatever the
// agent sends instead.
package wire

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/git-deckent/git-deckent/runner/agent"
	"github.com/git-deckent/git-deckent/state"
)

// MaxLine is the longest line that is read. A longer one is skipped.
const MaxLine = 16 << 20

// Conn is a running agent.
type Conn struct {
	agent.Process
	// Lines has each JSON object that the agent prints, and is closed after the
	// last. Whatever else it prints goes to the run's log.
	Lines <-chan []byte

	sending sync.Mutex
	stdin   *os.File
	closed  chan struct{}
	closing sync.Once
}

// Start starts an agent with a pipe at either end. The caller must call Close.
func Start(host agent.Host, argv []string, env ...string) (*Conn, error) {
	// A real pipe, so that a write fails when the agent has gone.
	childIn, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childIn.Close()
	stdout, childOut := io.Pipe()
	process, err := host.Start(agent.Program{Argv: argv, Env: env, Stdin: childIn, Stdout: childOut})
	if err != nil {
		return nil, errors.Join(err, stdin.Close())
	}
	go func() {
		<-process.Done()
		_ = childOut.Close()
	}()

	lines := make(chan []byte)
	c := &Conn{Process: process, Lines: lines, stdin: stdin, closed: make(chan struct{})}
	go func() {
		defer close(lines)
		c.read(host, stdout, lines)
	}()
	return c, nil
}

func (c *Conn) read(host agent.Host, stdout io.Reader, lines chan<- []byte) {
	reader := bufio.NewReaderSize(stdout, 64<<10)
	for {
		line, tooLong, err := readLine(reader)
		switch trimmed := bytes.TrimSpace(line); {
		case tooLong:
			host.Emit(state.EventWarning, state.EventParams{Text: fmt.Sprintf("a line of over %d MiB was skipped", MaxLine>>20)})
		case len(trimmed) == 0:
		case trimmed[0] != '{' || !json.Valid(trimmed):
			host.Emit(state.EventOutput, state.EventParams{Stream: "stdout", Text: string(line)})
		default:
			select {
			case lines <- trimmed:
			case <-c.closed: // nobody listens, but the agent must not block
			}
		}
		if err != nil {
			return
		}
	}
}

func readLine(reader *bufio.Reader) (line []byte, tooLong bool, err error) {
	for {
		piece, err := reader.ReadSlice('\n')
		tooLong = tooLong || len(line)+len(piece) > MaxLine
		if tooLong {
			line = nil
		} else {
			line = append(line, piece...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, tooLong, err
		}
	}
}

// Send writes one message as a line. It is safe for concurrent use, and blocks
// while the agent does not read, until the connection is closed.
func (c *Conn) Send(message any) error {
	line, err := json.Marshal(message)
	if err == nil {
		_, err = c.Write(append(line, '\n'))
	}
	return err
}

// Write sends bytes as they are.
func (c *Conn) Write(data []byte) (int, error) {
	c.sending.Lock()
	defer c.sending.Unlock()
	return c.stdin.Write(data)
}

// CloseInput tells the agent that nothing more will come.
func (c *Conn) CloseInput() { _ = c.stdin.Close() }

// Close closes the agent's input, gives it the grace to end by itself, and then
// stops it. Lines that it still prints are dropped.
func (c *Conn) Close(grace time.Duration) {
	c.closing.Do(func() {
		close(c.closed)
		c.CloseInput()
		select {
		case <-c.Done():
		case <-time.After(grace):
			c.Stop()
			<-c.Done()
		}
	})
}
