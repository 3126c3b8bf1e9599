package container

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// realPodman returns an engine for a repository of its own, and a container for it to make.
func realPodman(t *testing.T) (engine.Engine, engine.Spec) {
	t.Helper()
	testrepo.SkipIfShort(t)
	image := os.Getenv("ENGINES_IMAGE")
	if image == "" {
		testrepo.SkipWithout(t, errors.New("ENGINES_IMAGE names no image in podman"))
	}
	name := "test-" + strings.ToLower(rand.Text())
	made, err := New(t.Context(), engine.Address{Program: podman, Repository: name})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, made.Delete(context.Background(), name)) })
	return made, engine.Spec{Name: name, Task: "001-001", Role: "worker", Image: image, Keep: 10 * time.Minute}
}

// inside runs a shell command in the container.
func inside(t *testing.T, e engine.Engine, container engine.Container, stdin []byte, command string) []byte {
	t.Helper()
	argv := e.Exec(container, []string{"sh", "-c", command}, false)
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Stdin = bytes.NewReader(stdin)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	require.NoError(t, err, stderr.String())
	return output
}

func TestEngineKeepsAContainerUntilItIsDeleted(t *testing.T) {
	e, spec := realPodman(t)
	spec.CPU = "500m"
	spec.Memory = "64Mi"
	spec.Options = []string{"--env", "FROM_OPTIONS=yes"}
	container, err := e.Create(t.Context(), spec, nil)
	require.NoError(t, err)
	assert.Equal(t, spec.Image, container.Image)
	assert.Regexp(t, `^sha256:[0-9a-f]{64}$`, container.ImageID)

	facts := string(inside(t, e, container, nil, `env; cat /proc/self/status; cd /sys/fs/cgroup; cat memory.max cpu.max memory/memory.limit_in_bytes cpu/cpu.cfs_quota_us || true`))
	for _, want := range []string{"FROM_OPTIONS=yes", "CapBnd:\t0000000000000000", "NoNewPrivs:\t1", "\n67108864\n", "\n50000"} {
		assert.Contains(t, facts, want)
	}

	stream := []byte("Ctrl-P \x10\x11 and Ctrl-Q\r\n\x00\x04\x10")
	assert.Equal(t, stream, inside(t, e, container, stream, "cat"))

	// The second command finds the container alive, and waits for its new sleep.
	old := strings.TrimSpace(string(inside(t, e, container, nil, `pidof sleep; kill 1; kill -9 -1`)))
	inside(t, e, container, nil, `until new=$(pidof sleep) && [ "$new" != `+old+` ]; do :; done`)

	stranger, err := New(t.Context(), engine.Address{Program: podman, Repository: "another"})
	require.NoError(t, err)
	require.NoError(t, stranger.Delete(t.Context(), spec.Name))
	names, err := e.List(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{spec.Name}, names, "another repository's engine must leave it alone")

	require.NoError(t, e.Delete(t.Context(), spec.Name))
	gone, err := e.Find(t.Context(), spec.Name)
	require.NoError(t, err)
	assert.Equal(t, "its container was removed", gone.Ended)
}

func TestEngineRemovesAContainerAfterKeep(t *testing.T) {
	e, spec := realPodman(t)
	spec.Keep = time.Second
	if _, err := e.Create(t.Context(), spec, nil); err != nil {
		require.ErrorContains(t, err, "ended as soon as") // on a busy machine
	}
	assert.Eventually(t, func() bool {
		names, err := e.List(t.Context())
		return err == nil && len(names) == 0
	}, time.Minute, 300*time.Millisecond)
}

func TestEngineNamesWhyItRefuses(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*engine.Spec)
		cause  engine.Cause
	}{
		"a missing image": {func(s *engine.Spec) { s.Image = "sha256:" + strings.Repeat("0", 64) }, engine.NoImage},
		"a bad name":      {func(s *engine.Spec) { s.Image = "--privileged" }, engine.NoImage},
		"no shell":        {func(s *engine.Spec) { s.Options = []string{"--env=PATH=/nowhere"} }, engine.NoProgram},
		"a wrong option":  {func(s *engine.Spec) { s.Options = []string{"--no-such-flag"} }, engine.Rejected},
		"another name":    {func(s *engine.Spec) { s.Options = []string{"--name=mine"} }, engine.Rejected},
	} {
		t.Run(name, func(t *testing.T) {
			e, spec := realPodman(t)
			test.change(&spec)
			_, err := e.Create(t.Context(), spec, nil)
			var problem *engine.Problem
			require.ErrorAs(t, err, &problem)
			assert.Equal(t, test.cause, problem.Cause, problem.Message)
		})
	}
}
