package brain_test

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// TestMain puts git-deckent on PATH, since a sprint runs in a process of that program.
func TestMain(m *testing.M) {
	testrepo.Install()
	testrepo.Main(m)
}

// project makes a repository whose one commit holds the files.
func project(files map[string]string) (dir string) {
	dir, err := os.MkdirTemp(os.Getenv("HOME"), "project")
	check(err)
	for name, text := range files {
		check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	for _, args := range [][]string{{"init"}, {"add", "."}, {"commit", "-m", "Start"}} {
		check(exec.Command("git", append([]string{"-C", dir}, args...)...).Run())
	}
	return dir
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
