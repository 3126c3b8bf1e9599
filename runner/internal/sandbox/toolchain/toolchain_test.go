package toolchain

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner/internal/sandbox/proxy"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// afresh gives the test a home folder of its own, and forgets what the tools have said.
func afresh(t *testing.T, variables ...string) string {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home)
	// Go's telemetry would start a process that still writes to the folder while it is removed.
	require.NoError(t, exec.Command("go", "telemetry", "off").Run())
	for i := 0; i < len(variables); i += 2 {
		t.Setenv(variables[i], variables[i+1])
	}
	answers.Clear()
	return home
}

func describe(registries []proxy.Registry) (lines []string) {
	for _, registry := range registries {
		lines = append(lines, registry.URL.String()+" "+registry.Authorization)
	}
	return lines
}

// The cache is named only in Go's own file, as it is on macOS by no variable at all.
func TestGoIsAsked(t *testing.T) {
	home := afresh(t, "GOCACHE", "", "GOPROXY", "https://me:abc@one.test/go|http://two.test,direct", "GOSUMDB", "sums.test+key")
	t.Setenv("GOENV", filepath.Join(home, "env"))
	require.NoError(t, os.WriteFile(filepath.Join(home, "env"), []byte("GOCACHE="+filepath.Join(home, "elsewhere")+"\n"), 0o600))

	assert.Contains(t, goCaches(), filepath.Join(home, "elsewhere"))
	assert.Equal(t, []string{"https://one.test/go Basic bWU6YWJj", "http://two.test ", "https://sums.test "}, describe(goRegistries()))
}

func TestNpmIsAsked(t *testing.T) {
	testrepo.Need(t, "npm")
	home := afresh(t, "npm_config_registry", "https://one.test/npm/", "NPM_CONFIG_REGISTRY", "https://one.test/npm/", "TOKEN", "abc")
	t.Setenv("npm_config_userconfig", filepath.Join(home, ".npmrc"))
	require.NoError(t, os.WriteFile(filepath.Join(home, ".npmrc"), []byte("//one.test/npm/:_authToken=${TOKEN}\r\n"), 0o600))
	project := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(project, ".npmrc"), []byte("@shop:registry = https://one.test/other/\n; registry=https://old.test\n"), 0o600))

	found := describe(nodeRegistries(project))
	assert.Subset(t, found, []string{"https://one.test/npm/ Bearer abc", "https://one.test/other/ "})
	assert.NotContains(t, found, "https://old.test ")
}

func TestCargoSaysItsDefaultRegistry(t *testing.T) {
	version, err := exec.Command(testrepo.Need(t, "cargo"), "--version").Output()
	require.NoError(t, err)
	var minor int
	_, err = fmt.Sscanf(string(version), "cargo 1.%d", &minor)
	require.NoError(t, err)

	found := cargoDefault()
	if minor < 70 {
		assert.Empty(t, found, "its index is a repository on a forge, which must not be opened for that")
		return
	}
	require.Len(t, found, 1)
	assert.Regexp(t, `^https://[a-z.]+/$`, found[0])
}

func TestAProjectNamesItsOwnRegistries(t *testing.T) {
	project := t.TempDir()
	for name, text := range map[string]string{
		"pyproject.toml":   "\ufeff[project.urls]\r\nurl = 'https://home.test'\r\n[[tool.uv.index]]\r\nurl = 'https://uv.test/simple'\r\n",
		"requirements.txt": "# -i https://old.test\n--extra-index-url https://pip.test/simple\nsix\n",
		"Gemfile":          "source 'https://gems.test'\ngem 'a', git: 'https://forge.test/a'\n",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(project, name), []byte(text), 0o600))
	}
	assert.Equal(t, []string{"https://pip.test/simple ", "https://uv.test/simple ", "https://gems.test "}, describe(projectRegistries(project)))
}
