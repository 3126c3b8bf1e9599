package testrepo

import (
	_ "embed" // for the list of base programs
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// basePrograms are all that a test may use without asking: Go, git, a shell
// and the utilities that come with any system. .ci/bare-path reads the list too.
//
//go:embed base_programs.txt
var basePrograms string

// packageFolder is noted before any test changes into another.
var packageFolder, _ = os.Getwd()

// BarePath links the base programs and our own into dir, and returns it as a PATH.
func BarePath(dir string) string {
	for _, name := range append(strings.Fields(basePrograms), "git-deckent", "deckent-mcp") {
		program, err := exec.LookPath(name)
		if err == nil {
			must(os.Symlink(program, filepath.Join(dir, filepath.Base(program))))
		}
	}
	return dir
}

// Need returns the path of an optional program, and skips the test without
// it, or with -short.
func Need(t testing.TB, name string) string {
	t.Helper()
	SkipIfShort(t)
	program, err := exec.LookPath(name)
	SkipWithout(t, err)
	return program
}

// SkipIfShort leaves a test that takes several seconds out of "go test -short".
func SkipIfShort(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("left out by -short")
	}
}

// SkipWithout skips the test if something is missing, but fails it in CI.
// The test's name and folder go into the file $SKIPPED_TESTS, if that is set, so
// that .ci/bare-path can run it again.
func SkipWithout(t testing.TB, missing error) {
	t.Helper()
	if missing == nil {
		return
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%v; nothing is skipped in CI, so run .ci/install", missing)
	}
	if list := os.Getenv("SKIPPED_TESTS"); list != "" {
		file, err := os.OpenFile(list, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		require.NoError(t, err)
		defer file.Close()
		_, err = fmt.Fprintln(file, t.Name(), packageFolder)
		require.NoError(t, err)
	}
	t.Skip(missing)
}
