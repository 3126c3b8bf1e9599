package container

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
)

// onlyPrograms leaves nothing on PATH but shell scripts, given by name, and no variable that chooses a server.
func onlyPrograms(t *testing.T, scripts map[string]string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-ins are shell scripts")
	}
	dir := t.TempDir()
	for name, script := range scripts {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script), 0o755))
		for _, variable := range (&client{engine.Address{Program: name}}).serverVariables() {
			t.Setenv(variable, "")
		}
	}
	t.Setenv("PATH", dir)
}

func open(t *testing.T, address engine.Address) *client {
	t.Helper()
	made, err := New(t.Context(), address)
	require.NoError(t, err)
	return made.(*client)
}

func TestWhichProgramIsUsed(t *testing.T) {
	onlyPrograms(t, map[string]string{docker: "", podman: ""})
	assert.Equal(t, docker, open(t, engine.Address{}).Address().Program)

	onlyPrograms(t, map[string]string{podman: ""})
	assert.Equal(t, podman, open(t, engine.Address{}).Address().Program)
	_, err := New(t.Context(), engine.Address{Program: docker})
	assert.EqualError(t, err, "docker is not installed")

	onlyPrograms(t, nil)
	_, err = New(t.Context(), engine.Address{})
	assert.EqualError(t, err, "neither docker nor podman is installed")
}

func TestAnAddressKeepsItsContext(t *testing.T) {
	onlyPrograms(t, map[string]string{docker: `echo "[{\"Name\": \"$CURRENT\", \"Endpoints\": {}}]"`})
	t.Setenv("CURRENT", "office")
	address := open(t, engine.Address{}).Address()

	t.Setenv("CURRENT", "home")
	assert.Equal(t, []string{"docker", "--context=office", "ps"}, open(t, address).command([]string{"ps"}))
	t.Setenv("DOCKER_HOST", "ssh://other.test")
	assert.Equal(t, []string{"env", "-u", "DOCKER_HOST", "docker", "--context=office", "ps"}, open(t, address).command([]string{"ps"}))
}

func TestAnAddressKeepsItsServerAndNoPassword(t *testing.T) {
	onlyPrograms(t, map[string]string{podman: ""})
	local := open(t, engine.Address{}).Address()
	t.Setenv("CONTAINER_HOST", "ssh://dev:hunter2@build.test/podman.sock")
	remote := open(t, engine.Address{}).Address()
	assert.Equal(t, []string{"CONTAINER_HOST=ssh://dev@build.test/podman.sock"}, remote.Variables)
	assert.True(t, IsOnThisMachine(local))
	assert.False(t, IsOnThisMachine(remote))
	assert.Equal(t, []string{"podman"}, open(t, remote).command(nil))
	assert.Equal(t, []string{"env", "-u", "CONTAINER_HOST", "podman"}, open(t, local).command(nil))

	t.Setenv("CONTAINER_HOST", "")
	assert.Equal(t, []string{"env", remote.Variables[0], "podman"}, open(t, remote).command(nil))
}
