package kubernetes

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
)

func TestWithoutKubectl(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := New(t.Context(), engine.Address{})
	assert.True(t, hasCause(err, engine.NoProgram))
}

// No server is asked here.
func TestEngineAnAddressKeepsItsCluster(t *testing.T) {
	needEngines(t)
	t.Chdir(t.TempDir())
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	require.NoError(t, os.WriteFile("contexts", []byte(`{"apiVersion": "v1", "kind": "Config",
		"clusters": [{"name": "c", "cluster": {"server": "https://cluster.invalid"}}],
		"contexts": [{"name": "office", "context": {"cluster": "c", "namespace": "team"}}, {"name": "home", "context": {"cluster": "c"}}]}`), 0o600))
	require.NoError(t, os.WriteFile("current", []byte(`{"apiVersion": "v1", "kind": "Config", "current-context": "office"}`), 0o600))
	place := func(address engine.Address) engine.Address {
		made, err := New(t.Context(), address)
		require.NoError(t, err)
		return made.Address()
	}

	t.Setenv("KUBECONFIG", "current"+string(filepath.ListSeparator)+"contexts")
	address := place(engine.Address{})
	assert.Equal(t, "office", address.Context)
	assert.Equal(t, "team", address.Namespace)
	assert.Equal(t, "default", place(engine.Address{Context: "home"}).Namespace)

	t.Setenv("KUBECONFIG", "contexts")
	_, err := New(t.Context(), engine.Address{})
	assert.ErrorContains(t, err, "kubectl has no context to use")

	t.Chdir(t.TempDir())
	assert.Equal(t, address, place(address))
	argv := (&cluster{address: address}).command("config", "current-context")
	output, err := exec.Command(argv[0], argv[1:]...).Output()
	require.NoError(t, err)
	assert.Equal(t, "office\n", string(output))
}
