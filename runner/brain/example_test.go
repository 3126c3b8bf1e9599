package brain_test

import (
	"context"
	"fmt"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

const directives = `## Task 1: Add the schema
## Task 2: Add the queries
- Depends on: Task 1
`

func ExampleBrain_Plan() {
	ctx := context.Background()
	r, err := runner.Open(ctx, project(map[string]string{"DIRECTIVES.md": directives}), runner.Options{})
	check(err)

	sprint, err := brain.New(r).Plan(ctx, brain.PlanOptions{Mode: "structured"})
	check(err)
	for _, task := range sprint.Tasks {
		fmt.Println(task.ID, task.Title, task.Dependencies)
	}
	// Output:
	// 001-001 Add the schema []
	// 001-002 Add the queries [001-001]
}

// A sprint runs in a process of git-deckent, which must be on PATH or named in [runner.Options].
func ExampleBrain_Run() {
	ctx := context.Background()
	dir := project(map[string]string{"DIRECTIVES.md": directives, "deckent.toml": `
agent = "notes"
[agents.notes]
protocol = "command"
command = ["sh", "-c", 'echo "$DECKENT_TASK_TITLE" >>notes.txt']
[checks]
schema = "grep schema notes.txt"
`})
	r, err := runner.Open(ctx, dir, runner.Options{ConfirmTrust: func([]string) bool { return true }})
	check(err)

	sprint, err := brain.New(r).Run(ctx, brain.StartOptions{})
	check(err)
	for _, task := range sprint.Tasks {
		fmt.Println(task.ID, task.Verdict)
	}
	fmt.Println("passed together:", sprint.Passed())
	// Output:
	// 001-001 DONE
	// 001-002 DONE
	// passed together: true
}

func ExampleEvaluate() {
	scope := state.Scope{Directories: []string{"src/"}}
	for _, result := range []state.TaskResult{
		{FilesChanged: []string{"src/login.go"}, TestsPassed: true},
		{FilesChanged: []string{"src/login.go", "Makefile"}, TestsPassed: true},
		{FilesChanged: []string{"src/login.go"}, SelfAssessment: state.VerdictDone},
	} {
		fmt.Println(brain.Evaluate(result, scope, config.Default()))
	}
	// Output:
	// DONE
	// GO_WITH_TECH_DEBT
	// NO_GO
}
