package config_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state/config"
)

const (
	projectTOML = "deckent.toml"
	projectJSON = ".deckent/config.json"
)

// newProject returns an empty project, for a user with no settings.
func newProject(t *testing.T) string {
	t.Helper()
	user := t.TempDir()
	t.Setenv("HOME", user)
	t.Setenv("USERPROFILE", user)
	for _, name := range []string{"MODE", "AGENT", "EXECUTOR", "LANGUAGE", "TARGET", "MAX_WORKERS", "API_TOKEN", "TRUST"} {
		t.Setenv("DECKENT_"+name, "")
	}
	return t.TempDir()
}

func write(t *testing.T, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	return string(data)
}

func symlink(t *testing.T, target, dir, name string) {
	t.Helper()
	path := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	if err := os.Symlink(target, path); err != nil {
		t.Skipf("no symbolic links here: %v", err)
	}
}

func load(t *testing.T, home string) *config.Config {
	t.Helper()
	c, err := config.Load(home)
	require.NoError(t, err)
	return c
}

func problems(t *testing.T, err error) []string {
	t.Helper()
	var invalid *config.ValidationError
	require.ErrorAs(t, err, &invalid)
	return invalid.Errors
}

func setting(t *testing.T, c *config.Config, key string) config.Setting {
	t.Helper()
	for _, s := range c.Settings() {
		if s.Key == key {
			return s
		}
	}
	require.FailNow(t, "no such setting", key)
	return config.Setting{}
}
