package directives_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner/brain/directives"
)

func TestCleanPath(t *testing.T) {
	for typed, want := range map[string]string{
		".": "./", "./": "./", "`./a//b.go`": "a/b.go", `a\b\`: "a/b/", "a/.": "a/", "a..b": "a..b", "**/*.go": "**/*.go",
	} {
		got, err := directives.CleanPath(typed)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for _, typed := range []string{"", "``", "/", "/etc", `C:\src`, `\\host\share`, "~/a", "..", "a/../b", "a\nb"} {
		_, err := directives.CleanPath(typed)
		assert.Error(t, err, typed)
	}
}

func TestSplitScope(t *testing.T) {
	folders, files, err := directives.SplitScope([]string{"src", "src/", ".", ".github", "v1.2/", "a.go", ".env.local", "cmd/*", "pkg/*/"})
	require.NoError(t, err)
	assert.Equal(t, []string{"src/", "./", ".github/", "v1.2/"}, folders)
	assert.Equal(t, []string{"a.go", ".env.local", "cmd/*", "pkg/*/**"}, files)

	_, _, err = directives.SplitScope([]string{"/a", "ok", "../b"})
	assert.ErrorContains(t, err, `"/a"`)
	assert.ErrorContains(t, err, `"../b"`)
}
