package runner_test

import (
	"testing"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// TestMain puts git-deckent on PATH, since that program supervises each run.
func TestMain(m *testing.M) {
	testrepo.Install()
	testrepo.Main(m)
}
