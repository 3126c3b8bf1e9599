//go:build unix

package proc

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDetachedChildAcknowledgesAndLivesOn(t *testing.T) {
	dir := t.TempDir()
	log := filepath.Join(dir, "log")
	spec := roleSpec(t, "acknowledge", ".", "quit")
	ack, err := Detach(spec.Argv, dir, spec.Env, log)
	require.NoError(t, err)
	defer ack.Close()
	text, err := io.ReadAll(ack)
	require.NoError(t, err)

	child, err := lookup(identify(t, string(text)).PID)
	require.NoError(t, err)
	assert.Equal(t, child.PID, child.session)

	require.NoError(t, os.WriteFile(filepath.Join(dir, "quit"), nil, 0o600))
	require.Eventually(t, func() bool {
		_, err := lookup(child.PID)
		return err != nil
	}, waitLimit, tick, "the child is reaped")
	info, err := os.Stat(log)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
}

func TestAcknowledgeSurvivesACallerThatLeft(t *testing.T) {
	dir := t.TempDir()
	log := filepath.Join(dir, "log")
	require.NoError(t, os.WriteFile(log, []byte("earlier\n"), 0o600))
	spec := roleSpec(t, "acknowledge", "left", "/")
	ack, err := Detach(spec.Argv, dir, spec.Env, log)
	require.NoError(t, err)
	require.NoError(t, ack.Close())
	require.NoError(t, os.WriteFile(filepath.Join(dir, "left"), nil, 0o600))

	require.Eventually(t, func() bool {
		data, _ := os.ReadFile(log)
		return strings.HasPrefix(string(data), "earlier\nstill here\n")
	}, waitLimit, tick)
}

func TestInteractiveLeavesInterruptsToTheProgram(t *testing.T) {
	var out bytes.Buffer
	// The role runs in its own group, all of which "kill 0" signals as Ctrl-C would.
	spec := roleSpec(t, "interactive", `trap 'exit 9' INT; cat; kill -INT 0`)
	spec.Stdin = strings.NewReader("typed\n")
	spec.Stdout = &out
	exit, err := run(t.Context(), newFamily(t), spec)
	require.NoError(t, err)
	assert.True(t, exit.OK())
	assert.Equal(t, "typed\nexit status 9 <nil>\n", out.String())
}
