package executor

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"
	"sync/atomic"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/runner/internal/executor/link"
	"github.com/git-deckent/git-deckent/runner/internal/executor/resident"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
	"github.com/git-deckent/git-deckent/state/bounded"
)

// call is one command for the resident.
type call struct {
	command resident.Command
	args    []string
	// secrets gives the command the worker's environment.
	secrets bool
	stdin   io.Reader
	stdout  io.Writer
}

// exitError is how a command of ours failed in the container.
type exitError struct {
	exit      proc.Exit
	lastWords string
}

func (e *exitError) Error() string { return cmp.Or(e.lastWords, e.exit.String()) }

func (c *Container) call(ctx context.Context, call call) error {
	return c.run(ctx, link.Program{Argv: call.command.Argv(call.args...), Secrets: call.secrets, Stdin: call.stdin, Stdout: call.stdout})
}

// run waits for a program of ours, also through a cut connection.
func (c *Container) run(ctx context.Context, program link.Program) error {
	var stderr lastWords
	program.Dir = engine.Root
	program.Stderr = &stderr
	conn := c.conn()
	defer c.noteEnd(conn)
	process, err := conn.StartContext(ctx, program)
	if err != nil {
		return err
	}
	select {
	case <-process.Done():
	case <-ctx.Done():
		go process.Stop(0) // it would wait for a container that may not answer
		return context.Cause(ctx)
	}
	if err := process.Err(); err != nil {
		return err
	}
	exit := process.Wait()
	switch {
	case exit.OK():
		return nil
	case process.OutOfMemory():
		return &exitError{exit: exit, lastWords: "the container ran out of memory"}
	}
	return &exitError{exit: exit, lastWords: stderr.String()}
}

// push runs a command whose input comes from write.
func (c *Container) push(ctx context.Context, call call, write func(io.Writer) error) error {
	reader, writer := io.Pipe()
	call.stdin = reader
	var ended atomic.Bool
	written := make(chan error, 1)
	go func() {
		err := write(writer)
		if ended.Load() {
			err = nil // it only says that nobody reads any more
		}
		written <- err
		_ = writer.Close()
	}()
	err := c.call(ctx, call)
	ended.Store(true)
	_ = reader.Close()
	return cmp.Or(<-written, err)
}

// pull runs a command whose output goes to read. That meets an error in place of the end if the command fails.
func (c *Container) pull(ctx context.Context, call call, read func(io.Reader) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	reader, writer := io.Pipe()
	defer reader.Close()
	call.stdout = writer
	called := make(chan error, 1)
	go func() {
		err := c.call(ctx, call)
		called <- err
		_ = writer.CloseWithError(err)
	}()
	if err := read(reader); err != nil {
		select {
		case callErr := <-called:
			return cmp.Or(callErr, err)
		default:
			return err
		}
	}
	if extra, _ := io.CopyN(io.Discard, reader, 1); extra > 0 {
		return errors.New("the container sent more than was asked for")
	}
	return <-called
}

// together takes the steps at the same time, to save round trips. It returns the error of the first in the list that fails.
func together(ctx context.Context, steps ...func(context.Context) error) error {
	errs := make([]error, len(steps))
	var group sync.WaitGroup
	for i, step := range steps {
		group.Go(func() { errs[i] = step(ctx) })
	}
	group.Wait()
	return cmp.Or(errs...)
}

// ReadFile returns a regular file of the container. A missing one is [fs.ErrNotExist].
func (c *Container) ReadFile(ctx context.Context, path string, limit int64) (data []byte, err error) {
	err = c.pull(ctx, call{command: resident.Read, args: []string{path}}, func(r io.Reader) (err error) {
		data, err = io.ReadAll(io.LimitReader(r, limit+1))
		if int64(len(data)) > limit {
			return bounded.Limit(limit)
		}
		return err
	})
	if failed, isExit := errors.AsType[*exitError](err); isExit && failed.exit.Code == resident.StatusMissing {
		err = fs.ErrNotExist
	} else if isExit && failed.exit.Code == resident.StatusNotRegular {
		err = bounded.ErrNotRegular
	}
	if err != nil {
		return nil, fmt.Errorf("read %s in the container: %w", path, err)
	}
	return data, nil
}

// WriteFile writes a file in the container, and makes its folders.
func (c *Container) WriteFile(ctx context.Context, path string, data []byte) error {
	if err := c.call(ctx, call{command: resident.Write, args: []string{path}, stdin: bytes.NewReader(data)}); err != nil {
		return fmt.Errorf("write %s in the container: %w", path, err)
	}
	return nil
}
