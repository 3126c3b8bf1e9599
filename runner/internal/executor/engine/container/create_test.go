package container

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
)

func TestLimitsAreConverted(t *testing.T) {
	flags, err := limitFlags(engine.Spec{CPU: "1500m", Memory: "1.5Gi"})
	require.NoError(t, err)
	assert.Equal(t, []string{"--cpus=1.500", "--memory=1610612736", "--memory-swap=1610612736"}, flags)
	flags, err = limitFlags(engine.Spec{CPU: "2", Memory: "500M"})
	require.NoError(t, err)
	assert.Equal(t, []string{"--cpus=2.000", "--memory=500000000", "--memory-swap=500000000"}, flags)
	for _, wrong := range []string{"0", "-1", "4GB", "4iG", "Gi", "NaN", "1e99"} {
		_, err := limitFlags(engine.Spec{Memory: wrong})
		assert.ErrorContains(t, err, "not an amount", wrong)
	}
}

// These causes need a registry or a Docker daemon, so a stand-in says what the program would.
func TestCausesAreNamed(t *testing.T) {
	const pulling = "Unable to find image 'dev:1' locally\n"
	const help = "\n\nRun 'docker run --help' for more information\n"
	for said, cause := range map[string]engine.Cause{
		"docker: Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?" + help: engine.Unreachable,
		"docker: permission denied while trying to connect to the Docker daemon socket" + help:                             engine.NoLogin,
		pulling + "docker: Error response from daemon: manifest for dev:1 not found: manifest unknown" + help:              engine.NoImage,
		pulling + "docker: Error response from daemon: unauthorized: authentication required" + help:                       engine.NoLogin,
		pulling + "docker: Error response from daemon: toomanyrequests: You have reached your pull rate limit" + help:      engine.NoQuota,
		"Writing manifest to image destination\nError: write /var/lib/containers: no space left on device":                 engine.NoQuota,
		"Writing manifest to image destination\nError: OCI runtime error: \x1b[2Jthe controller cpu is not available":      engine.Rejected,
	} {
		onlyPrograms(t, map[string]string{docker: `printf %s "$SAID" >&2; exit 125`})
		t.Setenv("SAID", said)
		_, err := open(t, engine.Address{}).Create(t.Context(), engine.Spec{Name: "a", Image: "dev:1", Keep: time.Hour}, nil)
		var problem *engine.Problem
		require.ErrorAs(t, err, &problem)
		assert.Equal(t, cause, problem.Cause, said)
		assert.NotRegexp(t, "--help|Writing|\x1b|\n", problem.Message)
	}
}

func TestAPullIsToldOnce(t *testing.T) {
	onlyPrograms(t, map[string]string{docker: `echo "Unable to find image 'dev:1' locally" >&2; echo Pulling >&2; exit 125`})
	var told []string
	_, err := open(t, engine.Address{}).Create(t.Context(), engine.Spec{Image: "dev:1"}, func(why string) { told = append(told, why) })
	require.Error(t, err)
	assert.Equal(t, []string{"pulling the image dev:1"}, told)
}

// Otherwise its work would be given up for lost.
func TestAContainerIsNotGoneBecauseItsServerIs(t *testing.T) {
	onlyPrograms(t, map[string]string{docker: `echo '[]'; echo 'Cannot connect to the Docker daemon' >&2; exit 1`})
	c := open(t, engine.Address{})
	_, err := c.Find(t.Context(), "a")
	assert.ErrorContains(t, err, "cannot reach its server")
	assert.ErrorContains(t, c.Delete(t.Context(), "a"), "cannot reach its server")
}
