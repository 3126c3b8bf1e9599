package project_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"testing"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/project"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func TestMain(m *testing.M) { testrepo.Main(m) }

func ExampleInit() {
	r := repository("git init; echo module shop >go.mod; git add .; git commit -m Start")
	defer os.RemoveAll(r.Home)

	result, err := project.Init(context.Background(), r, project.InitOptions{Mode: "balanced"})
	check(err)
	fmt.Println(result.Files[0].Action, result.Files[0].Path)
	fmt.Println(result.Checks, result.Trusted)
	// Output:
	// created deckent.toml
	// [{vet go vet ./...} {test go test ./...}] true
}

func ExamplePreflight() {
	r := repository("git init")
	defer os.RemoveAll(r.Home)

	fmt.Println(project.Preflight(context.Background(), r))
	// Output: the project is not ready: there is no commit yet for tasks to start from
}

func ExampleDoctor() {
	r := repository("git init; touch package-lock.json; git add .; git commit -m Start")
	defer os.RemoveAll(r.Home)

	for _, found := range project.Doctor(context.Background(), r).Checks {
		if found.Name == "setup" {
			fmt.Println(found.Passed, found.Hint)
		}
	}
	// Output: false add a command with 'git deckent init --setup "npm ci"'
}

func repository(script string) *runner.Runner {
	dir, err := os.MkdirTemp("", "example")
	check(err)
	setup := exec.Command("sh", "-ec", script)
	setup.Dir = dir
	check(setup.Run())
	r, err := runner.Open(context.Background(), dir, runner.Options{})
	check(err)
	return r
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
