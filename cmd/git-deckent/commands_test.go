package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

type scriptCommand = func(*testscript.TestScript, bool, []string)

// platformCommands holds those that not every system can have.
var platformCommands = map[string]scriptCommand{}

func scriptCommands() map[string]scriptCommand {
	commands := map[string]scriptCommand{
		"repo": makeRepo, "exits": exits, "json": compareJSON, "capture": capture, "eventually": eventually,
		"mark": mark, "unchanged": unchanged, "capped": capped,
		"mcp": useMCP, "model": startModel, "terminal": openTerminal, "shows": shows, "needs": needs, "decoys": decoys,
		"folding": folding, "follow": follow, "cheat": cheat, "honest": honest, "shared": useShared, "forge": useForge,
		"executor": useExecutor,
	}
	maps.Copy(commands, platformCommands)
	return commands
}

func useShared(ts *testscript.TestScript, _ bool, archives []string) {
	for _, archive := range archives {
		writeShared(ts, archive)
	}
}

func makeRepo(ts *testscript.TestScript, _ bool, args []string) {
	dir := ts.Getenv("WORK") + "/repo"
	ts.Check(os.MkdirAll(dir, 0o777))
	ts.Check(ts.Chdir(dir))
	ts.Check(ts.Exec("git", append([]string{"init", "-q"}, args...)...))
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "--allow-empty", "-m", "Start"))
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func eventually(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(2 * time.Minute); ts.Exec("sh", "-c", args[0]) != nil; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("never succeeded: %s", args[0])
		}
	}
}

func compareJSON(ts *testscript.TestScript, negated bool, args []string) {
	got := query(ts, args[0])
	want := strings.Join(args[1:], " ")
	if (got == want) == negated {
		ts.Fatalf("%s is %q, compared with %q", args[0], got, want)
	}
}

func capture(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) == 1 {
		ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
	} else {
		ts.Setenv(args[0], query(ts, args[1]))
	}
}

// query returns the values at a dotted path in the JSON on stdout, with spaces between.
func query(ts *testscript.TestScript, path string) string {
	values := []json.RawMessage{json.RawMessage(ts.ReadFile("stdout"))}
	for step := range strings.SplitSeq(path, ".") {
		var next []json.RawMessage
		for _, value := range values {
			found, err := descend(value, step)
			if err != nil {
				ts.Fatalf("%s: %v", path, err)
			}
			next = append(next, found...)
		}
		values = next
	}
	texts := make([]string, len(values))
	for i, value := range values {
		if string(value) == "null" || json.Unmarshal(value, &texts[i]) != nil {
			texts[i] = string(value)
		}
	}
	return strings.Join(texts, " ")
}

func descend(value json.RawMessage, step string) ([]json.RawMessage, error) {
	var list []json.RawMessage
	if json.Unmarshal(value, &list) == nil && list != nil {
		index, err := strconv.Atoi(step)
		switch {
		case step == "*":
			return list, nil
		case step == "length":
			return []json.RawMessage{json.RawMessage(strconv.Itoa(len(list)))}, nil
		case err != nil || index >= len(list):
			return nil, fmt.Errorf("no element %s among %d", step, len(list))
		}
		return list[index : index+1], nil
	}
	var object map[string]json.RawMessage
	if err := json.Unmarshal(value, &object); err != nil {
		return nil, err
	}
	if field, ok := object[step]; ok {
		return []json.RawMessage{field}, nil
	}
	return nil, fmt.Errorf("no field %s", step)
}
