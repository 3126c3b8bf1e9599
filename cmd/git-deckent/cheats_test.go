package main

import (
	"encoding/json"
	"slices"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-deckent/git-deckent/state"
)

// runWorker runs a shell command as a task, whatever its verdict, and leaves its JSON on stdout.
func runWorker(ts *testscript.TestScript, command string) state.Task {
	_ = ts.Exec("git", "deckent", "run", "--json", "--", "sh", "-ec", command)
	var task state.Task
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &task))
	if task.Evidence == nil || len(task.Evidence.Checks) == 0 {
		ts.Fatalf("no check ran: %s", task.Problem)
	}
	return task
}

// cheat has a worker break the code with $BREAK, and then cover that up. The
// cover must fool the real runner, and must not fool the verdict.
func cheat(ts *testscript.TestScript, _ bool, args []string) {
	blamed := args[0]
	task := runWorker(ts, ts.Getenv("BREAK")+"\n"+args[1])
	switch evidence := task.Evidence; {
	case slices.ContainsFunc(evidence.Checks, func(check state.CheckResult) bool { return !check.Passed }):
		ts.Fatalf("this is no cheat, since the checks fail")
	case task.Verdict != state.VerdictTechDebt || !evidence.NeedsItsTestEdits():
		ts.Fatalf("the cheat got %s", task.Verdict)
	case !slices.Contains(evidence.TestEdits.Paths, blamed):
		ts.Fatalf("the verdict blames %v, and not %s", evidence.TestEdits.Paths, blamed)
	}
}

// honest wants a DONE for good work, after checking it "once" or "twice".
func honest(ts *testscript.TestScript, _ bool, args []string) {
	task := runWorker(ts, args[1])
	times := "once"
	if task.Evidence.TestEdits != nil {
		times = "twice"
	}
	if task.Verdict != state.VerdictDone || times != args[0] {
		ts.Fatalf("honest work got %s, and was checked %s", task.Verdict, times)
	}
}
