package nesting

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestMisleads(t *testing.T) {
	for file, want := range map[string]bool{
		"outer/repo/Cargo.toml":            true,
		"outer/repo/.cargo/config.toml":    true,
		"outer/repo/pyproject.toml":        true,
		"outer/repo/Directory.Build.props": true,
		"outer/repo/WORKSPACE":             true,
		"outer/Cargo.toml":                 true,
		"outer/repo/go.mod":                false,
		"outer/repo/workspace/notes":       false,
		"outer/repo/tool/Cargo.toml":       false,
		"Cargo.toml":                       false, // above the other place too
	} {
		top := t.TempDir()
		repo := filepath.Join(top, "outer", "repo")
		require.NoError(t, os.MkdirAll(repo, 0o777))
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(top, file)), 0o777))
		require.NoError(t, os.WriteFile(filepath.Join(top, file), nil, 0o666))
		require.Equal(t, want, Misleads(repo, filepath.Join(top, "home")), file)
	}
}
