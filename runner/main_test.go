package runner_test

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// TestMain puts git-deckent on PATH, since that program supervises each run.
func TestMain(m *testing.M) {
	self, err := os.Executable()
	check(err)
	bin := filepath.Dir(self) // "go test" removes it
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", bin, "github.com/git-deckent/git-deckent/cmd/git-deckent").CombinedOutput(); err != nil {
		log.Fatalf("%v: %s", err, out)
	}
	check(os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH")))
	testrepo.Main(m)
}
