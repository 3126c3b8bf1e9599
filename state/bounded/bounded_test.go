package bounded_test

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state/bounded"
)

func TestTheLimitItselfIsAllowed(t *testing.T) {
	dir := fstest.MapFS{"full": {Data: make([]byte, 1024)}, "over": {Data: make([]byte, 1025)}, "pipe": {Mode: fs.ModeNamedPipe}}
	data, err := bounded.ReadFile(dir, "full", bounded.KiB)
	require.NoError(t, err)
	require.Len(t, data, 1024)
	_, err = bounded.ReadFile(dir, "over", bounded.KiB)
	require.EqualError(t, err, "read over: larger than 1 KiB")
	_, err = bounded.ReadFile(dir, "pipe", bounded.KiB)
	require.ErrorIs(t, err, bounded.ErrNotRegular)
	_, err = bounded.ReadText(dir, "missing", bounded.KiB)
	require.ErrorIs(t, err, fs.ErrNotExist)
}

func TestAFileThatGrowsIsNotCutShort(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "log"), nil, 0o600))
	file, err := bounded.Open(os.DirFS(dir), "log", bounded.MiB)
	require.NoError(t, err)
	defer file.Close()
	require.NoError(t, os.Truncate(filepath.Join(dir, "log"), 2<<20))
	_, err = io.ReadAll(file)
	require.ErrorIs(t, err, bounded.MiB)
}
