//go:build unix

package link

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner/internal/proc"
)

func isAlive(t *testing.T, pid string) bool {
	number, err := strconv.Atoi(pid)
	require.NoError(t, err)
	_, err = proc.Identify(number)
	return err == nil
}

func TestStreamsAndExitStatus(t *testing.T) {
	c := newNetwork(t).connect(t, Options{})
	var out, errs bytes.Buffer
	p := start(t, c, Program{Argv: shell("cat; echo oh >&2; exit 3"), Stdin: strings.NewReader("in"), Stdout: &out, Stderr: &errs})
	assert.Equal(t, proc.Exit{Code: 3}, finish(t, p))
	assert.Equal(t, "in", out.String())
	assert.Equal(t, "oh\n", errs.String())
	assert.NoError(t, p.Err())
	assert.False(t, p.OutOfMemory())

	assert.Equal(t, "1\n2\n3\n", output(t, c, Program{Argv: shell("echo 1; echo 2 >&2; cat; echo 3")}))
	assert.Equal(t, "\xff\n", output(t, c, Program{Argv: []string{"echo", "\xff"}}))
}

func TestPipeAsInputBehavesAsForALocalProgram(t *testing.T) {
	c := newNetwork(t).connect(t, Options{})
	r, w, err := os.Pipe()
	require.NoError(t, err)
	defer w.Close()
	var out bytes.Buffer
	p := start(t, c, Program{Argv: shell("read line; echo got $line"), Stdin: r, Stdout: &out})
	require.NoError(t, r.Close())

	_, err = w.WriteString("this\n")
	require.NoError(t, err)
	finish(t, p)
	assert.Equal(t, "got this\n", out.String())
	_, err = w.Write(make([]byte, window))
	assert.ErrorIs(t, err, syscall.EPIPE)
}

func TestWhatCannotStart(t *testing.T) {
	c := newNetwork(t).connect(t, Options{})
	for _, name := range []string{"no-such-program", "./no-such-program", "/no/such/program"} {
		_, err := c.Start(Program{Argv: []string{name}})
		assert.ErrorIs(t, err, ErrNoProgram, name)
	}
	_, err := c.Start(Program{Argv: []string{"true"}, Dir: "/no/such/folder"})
	assert.EqualError(t, err, "start true: stat /no/such/folder: no such file or directory")
	_, err = c.Start(Program{Argv: []string{"true", strings.Repeat("x", maxPayload)}})
	assert.ErrorContains(t, err, "too long")
	_, err = c.Start(Program{})
	assert.ErrorContains(t, err, "empty command")

	assert.Empty(t, c.running())
	assert.Equal(t, "on\n", output(t, c, Program{Argv: shell("echo on")}))
}

func TestProgramIsFoundInItsOwnPath(t *testing.T) {
	c := newNetwork(t).connect(t, Options{})
	dir := t.TempDir()
	require.NoError(t, os.Symlink(proc.LookPath("sh"), filepath.Join(dir, "own-sh")))
	argv := []string{"own-sh", "-c", "echo found"}
	assert.Equal(t, "found\n", output(t, c, Program{Argv: argv, Env: []string{"PATH=" + dir}}))
	assert.Equal(t, "found\n", output(t, c, Program{Argv: []string{"./own-sh", "-c", "echo found"}, Dir: dir}))
	_, err := c.Start(Program{Argv: argv, Dir: dir, Env: []string{"PATH=."}})
	assert.ErrorIs(t, err, ErrNoProgram)
}

func TestOnlyProgramsThatAskGetSecrets(t *testing.T) {
	n := newNetwork(t, "DECKENT_SECRET_KEY=of-the-cluster", "DECKENT_SECRET_EMPTY=", "PLAIN=old")
	c := n.connect(t, Options{Secrets: []string{"TOKEN=of-the=user"}})
	assert.Equal(t, []string{"of-the-cluster", "of-the=user"}, c.Secrets())

	without := output(t, c, Program{Argv: []string{"env"}, Env: []string{"PLAIN=new"}})
	assert.NotContains(t, without, "of-the")
	assert.Contains(t, strings.Fields(without), "PLAIN=new")
	with := output(t, c, Program{Argv: []string{"env"}, Secrets: true})
	assert.Subset(t, strings.Fields(with), []string{"KEY=of-the-cluster", "TOKEN=of-the=user", "PLAIN=old"})
	assert.NotContains(t, with, "DECKENT_SECRET_")

	assert.Equal(t, c.Secrets(), n.connect(t, Options{}).Secrets(), "a later host must mask them too")
}

func TestHomeIsWritable(t *testing.T) {
	root := t.TempDir()
	homeWith := func(environ ...string) string {
		return valueOf("HOME", newEnvironment(root, environ).of(startRequest{}))
	}
	own := t.TempDir()
	assert.Equal(t, own, homeWith("HOME="+own))
	assert.Equal(t, filepath.Join(root, "home"), homeWith("HOME=/no/such/home"))
	assert.DirExists(t, homeWith())
}

func TestTheTemporaryFolderIsWritable(t *testing.T) {
	root := t.TempDir()
	own := t.TempDir()
	for given, want := range map[string]string{own: own, "/no/such/folder": filepath.Join(root, "tmp")} {
		assert.Equal(t, want, valueOf("TMPDIR", newEnvironment(root, []string{"TMPDIR=" + given}).of(startRequest{})))
		assert.DirExists(t, want)
	}
}

func TestStopUsesForceAfterGrace(t *testing.T) {
	c := newNetwork(t).connect(t, Options{})
	polite, _ := startAndRead(t, c, "echo ready; exec sleep 600")
	polite.Stop(waitLimit)
	assert.Equal(t, "SIGTERM", finish(t, polite).Signal)

	stubborn, _ := startAndRead(t, c, "trap '' TERM; echo ready; exec sleep 600")
	stubborn.Stop(0)
	assert.Equal(t, "SIGKILL", finish(t, stubborn).Signal)

	ended, leftBehind := startAndRead(t, c, "sleep 600 & echo $!")
	finish(t, ended)
	ended.Stop(0)
	assert.False(t, isAlive(t, leftBehind))
}

func TestUnreadStreamsHoldUpNoOther(t *testing.T) {
	n := newNetwork(t)
	n.resident.spoolLimit = 100_000
	c := n.connect(t, Options{})
	data := randomBytes(1, 3*window)
	deaf := start(t, c, Program{Argv: []string{"sleep", "600"}, Stdin: bytes.NewReader(data)})
	r, w := io.Pipe()
	unread := start(t, c, Program{Argv: []string{"cat"}, Stdin: bytes.NewReader(data), Stdout: w})
	eventually(t, func() bool { return spooled(n, unread) == n.resident.spoolLimit })

	assert.True(t, string(data) == output(t, c, Program{Argv: []string{"cat"}, Stdin: bytes.NewReader(data)}))
	deaf.Stop(0)
	assert.False(t, finish(t, deaf).OK())

	got := make([]byte, len(data))
	_, err := io.ReadFull(r, got)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(data, got))
	assert.True(t, finish(t, unread).OK())
}

// spooled returns how much of a program's stdout is on disk.
func spooled(n *network, p *Process) int {
	out := n.resident.host.child(p.id).outputs[stdout]
	out.mu.Lock()
	defer out.mu.Unlock()
	return out.spool.size
}

func TestOutputIsWholeWhenTheDiskTakesNothing(t *testing.T) {
	n := newNetwork(t)
	n.resident.root = "/no/such/folder"
	data := randomBytes(2, 3*window)
	got := output(t, n.connect(t, Options{}), Program{Argv: []string{"cat"}, Dir: "/", Stdin: bytes.NewReader(data)})
	assert.True(t, string(data) == got)
}
