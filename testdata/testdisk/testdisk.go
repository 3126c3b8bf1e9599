// Package testdisk gives a test a folder that behaves like a Mac's disk: it
// keeps each name as it was spelled, and finds it in any case and any Unicode
// normal form.
package testdisk

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// Fold makes dir, with all that is in it, such a folder until unmount is called.
// It skips the test where that cannot be done.
func Fold(t testing.TB, dir string) (unmount func()) {
	t.Helper()
	testrepo.SkipIfShort(t)
	require.NoError(t, os.MkdirAll(dir, 0o777))
	if foldsAlready(t, dir) {
		return func() {}
	}
	if os.Getenv("TESTS_CANNOT_MOUNT") != "" {
		t.Skip("this user may not mount a file system; .ci/newest-git runs the test as root")
	}
	unmount, err := mount(dir)
	testrepo.SkipWithout(t, err)
	require.True(t, foldsAlready(t, dir))
	return unmount
}

func foldsAlready(t testing.TB, dir string) bool {
	probe := filepath.Join(dir, "probe-\u00e9")
	require.NoError(t, os.Mkdir(probe, 0o777))
	defer os.Remove(probe)
	_, err := os.Stat(filepath.Join(dir, "PROBE-E\u0301"))
	return err == nil
}
