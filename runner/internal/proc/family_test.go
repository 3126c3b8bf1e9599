//go:build unix

package proc

import (
	"bytes"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEndFindsEveryKindOfMember(t *testing.T) {
	f := newFamily(t)
	leader, inSession := startAndRead(t, f, shell(`exec env -i /bin/sh -c 'sleep 600 & echo $!'`))
	leader.Wait()
	leader, marked := startAndRead(t, f, roleSpec(t, "daemon"))
	leader.Wait()
	parent, descendant := startAndRead(t, f, roleSpec(t, "bare-daemon", "wait"))
	_, stopped := startAndRead(t, f, shell(`echo $$; exec sleep 600`))
	require.NoError(t, syscall.Kill(stopped.PID, syscall.SIGSTOP))

	// A marker that merely starts with ours is another run's.
	other := NewFamily(f.marker + "x")
	defer other.End(0)
	_, stranger := startAndRead(t, other, shell(`echo $$; exec sleep 600`))
	own := exec.Command("sleep", "600")
	own.Env = append(os.Environ(), f.marker)
	require.NoError(t, own.Start())

	assert.Equal(t, 5, f.End(waitLimit))
	for _, id := range []ID{inSession, marked, parent.ID(), descendant, stopped} {
		assert.False(t, running(id), "%+v", id)
	}
	assert.True(t, running(stranger))
	require.NoError(t, own.Process.Kill())
	assert.Equal(t, "SIGKILL", wait(own).Signal)

	assert.Zero(t, f.End(waitLimit))
	exit, err := run(t.Context(), f, shell("true"))
	require.NoError(t, err)
	assert.True(t, exit.OK())
}

func TestIsStranger(t *testing.T) {
	for name, c := range map[string]struct {
		ours, theirs int
		want         bool
	}{
		"our session":                            {7, 7, true},
		"another session":                        {7, 8, false},
		"our session, begun outside a container": {0, 0, true},
		"a session begun inside the container":   {0, 8, false},
		"neither has a session":                  {noSession, noSession, false},
	} {
		self := entry{ID: ID{PID: 10, Started: 100}, session: c.ours}
		assert.Equal(t, c.want, isStranger(entry{ID: ID{PID: 11, Started: 101}, session: c.theirs}, self), name)
		assert.True(t, isStranger(entry{ID: ID{PID: 9, Started: 99}, session: c.theirs}, self), "%s, but older", name)
	}
}

func TestEndOutlastsAProcessThatKeepsForking(t *testing.T) {
	f := newFamily(t)
	p, _ := startAndRead(t, f, shell(`trap '' TERM; echo $$; while :; do sleep 600 & sleep 0.01; done`))
	assert.Positive(t, f.End(10*tick))
	assert.Empty(t, inSession(readTable(), p.ID()))
}

func TestEndOrphans(t *testing.T) {
	t.Run("by marker and by record", func(t *testing.T) {
		f := newFamily(t)
		leader, marked := startAndRead(t, f, roleSpec(t, "daemon"))
		leader.Wait()
		recorded, child := startAndRead(t, newFamily(t), shell(`(sleep 600 & echo $!); exec sleep 600`))

		assert.GreaterOrEqual(t, EndOrphans(f.marker, []ID{recorded.ID()}, waitLimit), 3)
		for _, id := range []ID{marked, recorded.ID(), child} {
			assert.False(t, running(id), "%+v", id)
		}
	})
	t.Run("spares a reused pid", func(t *testing.T) {
		_, id := startAndRead(t, newFamily(t), shell(`echo $$; exec sleep 600`))
		assert.Zero(t, EndOrphans("", []ID{{PID: id.PID, Started: id.Started - 1}, {}}, 0))
		assert.True(t, running(id))
	})
	t.Run("spares the caller and its ancestors", func(t *testing.T) {
		f := newFamily(t)
		var out bytes.Buffer
		spec := roleSpec(t, "end-orphans", f.marker)
		spec.Argv = append(ShellArgv(`sleep 600 & "$0" "$1"; echo survived`), spec.Argv...)
		spec.Stdout = &out
		_, err := run(t.Context(), f, spec)
		require.NoError(t, err)
		assert.Equal(t, "1\nsurvived\n", out.String())
	})
}

func TestAdopt(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has subreapers")
	}
	// Adopting changes the whole process, so the test reruns itself in another.
	if os.Getenv("PROC_TEST_ADOPT") == "" {
		cmd := exec.Command(os.Args[0], "-test.run=^TestAdopt$")
		cmd.Env = append(os.Environ(), "PROC_TEST_ADOPT=1")
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
		return
	}
	f := newFamily(t)
	f.Adopt()
	orphan := func() ID {
		leader, id := startAndRead(t, f, roleSpec(t, "bare-daemon"))
		leader.Wait()
		return id
	}
	reaped := func(id ID) bool { return syscall.Kill(id.PID, 0) != nil }

	unwaited := exec.Command("sh", "-c", "exit 5")
	require.NoError(t, unwaited.Start())
	dying := orphan()
	require.NoError(t, syscall.Kill(dying.PID, syscall.SIGKILL))
	require.Eventually(t, func() bool { return reaped(dying) }, waitLimit, tick)

	daemon := orphan()
	assert.Equal(t, 1, f.End(waitLimit))
	assert.True(t, reaped(daemon))
	assert.Equal(t, Exit{Code: 5}, wait(unwaited))

	for range 30 {
		p, err := f.Start(shell("exit 6"))
		require.NoError(t, err)
		reapOrphans()
		require.Equal(t, Exit{Code: 6}, p.Wait())
	}
}

func BenchmarkEndWithNothingLeft(b *testing.B) {
	f := NewFamily("PROC_TEST_RUN=benchmark")
	for b.Loop() {
		f.End(0)
	}
}
