//go:build unix

package link

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner/internal/proc"
)

// Connections break at random places in both directions, from the greeting on.
func TestRandomCutsLoseAndRepeatNothing(t *testing.T) {
	for seed := range byte(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			n := newNetwork(t)
			n.resident.spoolLimit = 1 + random.IntN(window)
			c := n.connect(t, Options{})
			budgets := rand.New(rand.NewPCG(uint64(seed), 1))
			n.cut()
			n.mu.Lock()
			n.budget = func() int { return budgets.IntN([]int{300, 50_000, 500_000}[budgets.IntN(3)]) }
			n.mu.Unlock()
			n.restore()

			var checks []func()
			for i, size := range []int{0, random.IntN(100), random.IntN(window), window + random.IntN(2*window)} {
				data := randomBytes(seed+byte(i), size)
				var out, errs bytes.Buffer
				script := fmt.Sprintf("echo %d >>started; tee copy%[1]d; cat copy%[1]d >&2; exit %[1]d", i)
				p := start(t, c, Program{Argv: shell(script), Stdin: bytes.NewReader(data), Stdout: &out, Stderr: &errs})
				checks = append(checks, func() {
					assert.Equal(t, proc.Exit{Code: i}, finish(t, p))
					assert.True(t, bytes.Equal(data, out.Bytes()), "stdout of program %d", i)
					assert.True(t, bytes.Equal(data, errs.Bytes()), "stderr of program %d", i)
				})
			}
			for _, check := range checks {
				check()
			}
			assert.Equal(t, "0\n1\n2\n3\n", output(t, c, Program{Argv: []string{"sort", "started"}}), "each starts once")
			c.Close()
			assert.Greater(t, n.dials, 10)
		})
	}
}

func TestProgramGoesOnWithoutAConnection(t *testing.T) {
	n := newNetwork(t)
	changes := make(chan bool, 2)
	c := n.connect(t, Options{Changed: func(connected bool) { changes <- connected }})
	root := n.resident.root
	data := randomBytes(3, 4*window)
	require.NoError(t, os.WriteFile(filepath.Join(root, "data"), data, 0o600))
	output(t, c, Program{Argv: []string{"mkfifo", "begin", "end"}})
	var out bytes.Buffer
	p := start(t, c, Program{Argv: shell("cat begin data; : >end"), Stdout: &out})

	n.cut()
	assert.False(t, <-changes)
	assert.False(t, c.Connected())
	require.NoError(t, os.WriteFile(filepath.Join(root, "begin"), nil, 0o600))
	_, err := os.ReadFile(filepath.Join(root, "end"))
	require.NoError(t, err)
	named, _ := filepath.Glob(filepath.Join(root, "spool*"))
	assert.Empty(t, named)

	n.restore()
	assert.True(t, <-changes)
	assert.True(t, finish(t, p).OK())
	assert.True(t, bytes.Equal(data, out.Bytes()))
}

func TestGoneEndsTheLinkAfterWhatHasArrived(t *testing.T) {
	n := newNetwork(t)
	evicted := errors.New("its pod was evicted")
	c := n.connect(t, Options{Gone: func(context.Context) error { return evicted }})
	r, w := io.Pipe()
	p := start(t, c, Program{Argv: shell("echo last words; exec sleep 600"), Stdout: w})
	_, err := r.Read(make([]byte, len("last ")))
	require.NoError(t, err)

	n.cut()
	<-c.Done()
	assert.Equal(t, evicted, c.Err())
	go func() {
		<-p.Done()
		_ = w.Close()
	}()
	rest, _ := io.ReadAll(r)
	assert.Equal(t, "words\n", string(rest))
	assert.Equal(t, proc.Exit{Code: -1}, p.Wait())
	assert.Equal(t, evicted, p.Err())
	_, err = c.Start(Program{Argv: []string{"true"}})
	assert.ErrorIs(t, err, evicted)
	assert.ErrorIs(t, c.EndAll(t.Context(), 0), evicted)
}

func TestNewHostTakesOver(t *testing.T) {
	n := newNetwork(t)
	first := n.connect(t, Options{})
	p, pid := startAndRead(t, first, "echo $$; exec sleep 600")

	second := n.connect(t, Options{})
	finish(t, p)
	assert.ErrorIs(t, p.Err(), ErrTakenOver)
	assert.True(t, isAlive(t, pid))
	require.NoError(t, second.EndAll(t.Context(), 0))
	assert.False(t, isAlive(t, pid))
	assert.Equal(t, "on\n", output(t, second, Program{Argv: shell("echo on")}))
}

func TestUnansweredEndAllIsCarriedOutLaterAndSparesLaterPrograms(t *testing.T) {
	n := newNetwork(t)
	c := n.connect(t, Options{})
	p, pid := startAndRead(t, c, "echo $$; exec sleep 600")
	n.cut()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorIs(t, c.EndAll(ctx, 0), context.Canceled)
	assert.Equal(t, proc.Exit{Code: -1}, finish(t, p))
	_, err := c.StartContext(ctx, Program{Argv: []string{"touch", "unwanted"}})
	assert.ErrorIs(t, err, context.Canceled)

	n.restore()
	assert.Equal(t, "later", output(t, c, Program{Argv: []string{"cat"}, Stdin: strings.NewReader("later")}))
	assert.False(t, isAlive(t, pid))
	assert.NoFileExists(t, filepath.Join(n.resident.root, "unwanted"))
}
