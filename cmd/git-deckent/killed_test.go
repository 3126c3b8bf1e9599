//go:build linux && amd64

package main

import (
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-deckent/git-deckent/testdata/testfault"
)

func init() { platformCommands["killed"] = killed }

// killed runs a command, and kills whichever of its processes first takes a step that matches.
func killed(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("env", "-0"))
	cmd := exec.Command(args[1], args[2:]...)
	cmd.Dir = ts.MkAbs(".")
	cmd.Env = strings.Split(strings.TrimSuffix(ts.ReadFile("stdout"), "\x00"), "\x00")
	outcome, err := testfault.Run(cmd, testfault.Fault{Effect: testfault.Kill, Among: regexp.MustCompile(args[0])}, 3*time.Minute)
	ts.Check(err)
	if outcome.Struck == "" {
		ts.Fatalf("no step is %s among:\n%s", args[0], strings.Join(outcome.Steps, "\n"))
	}
}
