//go:build unix

package proc

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestRunReportsTheExit(t *testing.T) {
	for script, want := range map[string]string{
		"true":       "exit status 0",
		"exit 3":     "exit status 3",
		"kill -9 $$": "killed by SIGKILL",
	} {
		exit, err := run(t.Context(), newFamily(t), shell(script))
		require.NoError(t, err)
		assert.Equal(t, want, exit.String())
		assert.Equal(t, script == "true", exit.OK())
	}
}

func TestStartPassesDirectoryEnvironmentAndStreams(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Symlink("/usr/bin/env", filepath.Join(dir, "env")))
	f := newFamily(t)
	var out, errs bytes.Buffer
	_, err := run(t.Context(), f, Spec{Argv: []string{"./env"}, Dir: dir, Env: []string{"A=1", "PWD=/"}, Stdout: &out})
	require.NoError(t, err)
	assert.Equal(t, "A=1\nPWD="+dir+"\n"+f.marker+"\n", out.String())

	out.Reset()
	_, err = run(t.Context(), f, Spec{Argv: ShellArgv("cat; echo b >&2"), Stdin: strings.NewReader("a"), Stdout: &out, Stderr: &errs})
	require.NoError(t, err)
	assert.Equal(t, "a", out.String())
	assert.Equal(t, "b\n", errs.String())

	out.Reset()
	_, err = run(t.Context(), f, Spec{Argv: ShellArgv("echo a; echo b >&2; echo c"), Stdout: &out, Stderr: &out})
	require.NoError(t, err)
	assert.Equal(t, "a\nb\nc\n", out.String())
}

func TestStartErrors(t *testing.T) {
	f := newFamily(t)
	_, err := f.Start(Spec{})
	require.ErrorContains(t, err, "empty command")
	_, err = f.Start(Spec{Argv: []string{"no-such-program"}, Stdin: strings.NewReader("a"), Stdout: io.Discard})
	require.ErrorIs(t, err, exec.ErrNotFound)
	_, err = f.Start(Spec{Argv: []string{"true"}, Dir: filepath.Join(t.TempDir(), "gone")})
	require.ErrorContains(t, err, "gone")
}

func TestWaitIgnoresUnreadInput(t *testing.T) {
	silent, w := io.Pipe()
	defer w.Close()
	for _, stdin := range []io.Reader{silent, bytes.NewReader(make([]byte, 4<<20))} {
		exit, err := run(t.Context(), newFamily(t), Spec{Argv: ShellArgv("exec 3<&0; sleep 600 <&3 & exit 4"), Stdin: stdin})
		require.NoError(t, err)
		assert.Equal(t, 4, exit.Code)
	}
}

func TestSlowWriterLosesNothingWhileThePipeIsHeld(t *testing.T) {
	total := 0
	slow := writerFunc(func(p []byte) (int, error) {
		time.Sleep(20 * time.Millisecond)
		total += len(p)
		return len(p), nil
	})
	f := newFamily(t)
	_, err := run(t.Context(), f, Spec{Argv: ShellArgv("sleep 600 & head -c 300000 /dev/zero"), Stdout: slow, Stderr: slow})
	require.NoError(t, err)
	assert.Equal(t, 300000, total)
	assert.Equal(t, 1, f.End(waitLimit))
}

func TestWaitIgnoresAChattyBackgroundProcess(t *testing.T) {
	var out bytes.Buffer
	f := newFamily(t)
	_, err := run(t.Context(), f, Spec{Argv: ShellArgv("yes & echo last"), Stdout: &out})
	require.NoError(t, err)
	assert.Contains(t, out.String(), "last\n")
	assert.Equal(t, 1, f.End(waitLimit))
}

func TestFailingWriterDoesNotHurtTheChild(t *testing.T) {
	broken := writerFunc(func([]byte) (int, error) { return 0, io.ErrClosedPipe })
	exit, err := run(t.Context(), newFamily(t), Spec{Argv: ShellArgv("head -c 300000 /dev/zero"), Stdout: broken})
	require.NoError(t, err)
	assert.True(t, exit.OK())
}

func TestStop(t *testing.T) {
	t.Run("is polite first", func(t *testing.T) {
		p, _ := startAndRead(t, newFamily(t), shell(`trap 'sleep 0.1 && exit 7' TERM; echo $$; while :; do :; done`))
		p.Stop(waitLimit)
		assert.Equal(t, Exit{Code: 7}, p.Wait())
		p.Stop(waitLimit)
		assert.Equal(t, Exit{Code: 7}, p.Wait())
	})
	t.Run("then uses force", func(t *testing.T) {
		p, id := startAndRead(t, newFamily(t), shell(`trap '' TERM; echo $$; sleep 600`))
		assert.Equal(t, id, p.ID())
		p.Stop(tick)
		assert.Equal(t, "SIGKILL", p.Wait().Signal)
	})
	t.Run("ends a group that outlives its leader", func(t *testing.T) {
		p, child := startAndRead(t, newFamily(t), shell(`sh -c 'trap "" TERM; echo $$; sleep 600' & wait`))
		p.Stop(tick)
		assert.False(t, running(child))
	})
}

func TestWaitOrStopStopsWithItsContext(t *testing.T) {
	cause := errors.New("time is up")
	ctx, cancel := context.WithCancelCause(t.Context())
	onOutput := writerFunc(func(p []byte) (int, error) {
		cancel(cause)
		return len(p), nil
	})
	f := newFamily(t)
	exit, err := run(ctx, f, Spec{Argv: ShellArgv("echo; exec sleep 600"), Stdout: onOutput})
	require.ErrorIs(t, err, cause)
	assert.Equal(t, "SIGTERM", exit.Signal)
}
