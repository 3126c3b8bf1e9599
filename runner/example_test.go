package runner_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// A task is supervised by git-deckent, which must be on PATH or named in [runner.Options].
func ExampleRunner_Run() {
	dir, err := os.MkdirTemp(os.Getenv("HOME"), "project")
	check(err)
	check(exec.Command("git", "init", dir).Run())
	check(exec.Command("git", "-C", dir, "commit", "--allow-empty", "-m", "Start").Run())

	ctx := context.Background()
	r, err := runner.Open(ctx, dir, runner.Options{})
	check(err)
	brief := state.Brief{Title: "Greet", Command: []string{"sh", "-c", "echo hello >hello.txt"}}
	task, err := r.Run(ctx, brief, runner.Origin{}, runner.RunOptions{})
	check(err)

	ended, err := r.Wait(ctx, task.ID)
	check(err)
	fmt.Println(ended[0].Branch, ended[0].State, ended[0].Verdict)
	// Output: agentdeck/task-000-001 REVIEW DONE
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
