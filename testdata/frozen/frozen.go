// Package frozen keeps the listings of what a release has promised.
package frozen

import (
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var promise = flag.Bool("promise", false, "add what is new to the listings in testdata/frozen")

// Hold fails if a line of the named listing is not among today's, or the other
// way round. The flag -promise adds lines, and nothing takes one away.
func Hold(t *testing.T, name string, today []string) {
	t.Helper()
	path := Path(t, name+".txt")
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	listed := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	slices.Sort(listed)
	today = slices.Compact(slices.Sorted(slices.Values(today)))

	if gone := without(listed, today); len(gone) > 0 {
		t.Errorf("a release promised these in %s, so bring them back:\n%s", path, strings.Join(gone, "\n"))
	}
	added := without(today, listed)
	if *promise {
		all := slices.Sorted(slices.Values(append(listed, added...)))
		require.NoError(t, os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644))
	} else if len(added) > 0 {
		t.Errorf("these are new; to promise them for good, run this test with -promise:\n%s", strings.Join(added, "\n"))
	}
}

// Path returns the path of a file in this folder.
func Path(t *testing.T, name string) string {
	_, self, _, ok := runtime.Caller(0)
	require.True(t, ok)
	return filepath.Join(filepath.Dir(self), name)
}

func without(lines, sorted []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		_, found := slices.BinarySearch(sorted, line)
		return found
	})
}
