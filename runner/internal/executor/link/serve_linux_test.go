package link

import (
	"context"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// attachTo connects to a resident in a process of its own, and returns that too.
func attachTo(t *testing.T, root string) (*Conn, *os.Process) {
	c, err := Connect(t.Context(), Options{Dial: func(context.Context) (io.ReadWriteCloser, error) {
		near, far := net.Pipe()
		go func() {
			defer far.Close()
			_ = Attach(root, far, far)
		}()
		return near, nil
	}})
	require.NoError(t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(output(t, c, Program{Argv: shell("echo $PPID")})))
	require.NoError(t, err)
	resident, err := os.FindProcess(pid)
	require.NoError(t, err)
	t.Cleanup(func() {
		c.Close()
		_ = resident.Kill()
	})
	return c, resident
}

// shortRoot leaves room in a socket's path, which has a limit.
func shortRoot(t *testing.T) string {
	root, err := os.MkdirTemp("", "link")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	return root
}

func TestResidentOutlivesItsHostAndEndsOrphans(t *testing.T) {
	root := shortRoot(t)
	first, resident := attachTo(t, root)
	p, orphan := startAndRead(t, first, "env -i sleep 600 & echo $!")
	finish(t, p)
	first.Close()
	require.NoError(t, resident.Signal(syscall.SIGTERM))
	require.NoError(t, Serve(root), "a second resident leaves at once")

	second, same := attachTo(t, root)
	assert.Equal(t, resident.Pid, same.Pid)
	assert.True(t, isAlive(t, orphan))
	require.NoError(t, second.EndAll(t.Context(), 0))
	assert.NoDirExists(t, "/proc/"+orphan, "it is reaped too")
}

func TestKilledResidentIsReportedAndReplaced(t *testing.T) {
	root := shortRoot(t)
	first, resident := attachTo(t, root)
	p, pid := startAndRead(t, first, "echo $$; exec sleep 600")
	require.NoError(t, resident.Kill())
	finish(t, p)
	assert.ErrorIs(t, p.Err(), ErrRestarted)

	second, _ := attachTo(t, root)
	require.NoError(t, second.EndAll(t.Context(), 0))
	assert.False(t, isAlive(t, pid))
}

func TestAttachSaysWhyTheResidentDidNotStart(t *testing.T) {
	root := shortRoot(t)
	require.NoError(t, os.MkdirAll(filepath.Join(root, socketFile, "in the way"), 0o700))
	assert.ErrorContains(t, Attach(root, strings.NewReader(""), io.Discard), "address already in use")
}

func TestMemoryKills(t *testing.T) {
	for _, test := range []struct{ groups, counter string }{
		{"0::/\n", "memory.events"},
		{"0::/pods/ours\n", "pods/ours/memory.events"},
		{"5:cpu:/other\n4:memory:/pods/ours\n0::/\n", "memory/memory.oom_control"},
		{"4:cpu,memory:/pods/ours\n", "memory/pods/ours/memory.oom_control"},
	} {
		top := t.TempDir()
		assert.Zero(t, memoryKills(top))
		for name, text := range map[string]string{
			"proc/self/cgroup":              test.groups,
			"sys/fs/cgroup/" + test.counter: "oom 9\noom_kill_disable 0\noom_kill 3\n",
		} {
			require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o700))
			require.NoError(t, os.WriteFile(filepath.Join(top, name), []byte(text), 0o600))
		}
		assert.Equal(t, 3, memoryKills(top), test.groups)
	}
}
