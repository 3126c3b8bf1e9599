package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-deckent/git-deckent/testdata/testmodel"
)

// startModel serves the steps in a file to the named real agents, and puts those on PATH.
func startModel(ts *testscript.TestScript, _ bool, args []string) {
	provide(ts, "node")
	// The agents run their commands in bash, which they find in its usual place.
	// A link to it on PATH would look like a shell of the agent's own making.
	if _, err := exec.LookPath("bash"); err != nil {
		skipWithout(ts, err)
	}
	work := ts.Getenv("WORK")
	model := testmodel.Start(os.Expand(ts.ReadFile(args[0]), func(name string) string {
		if name == "WORK" {
			return work
		}
		return "$" + name
	}), filepath.Join(work, "model.log"))
	ts.Defer(model.Close)

	bin := filepath.Join(work, "agents")
	ts.Setenv("PATH", bin+string(os.PathListSeparator)+ts.Getenv("PATH"))
	ts.Setenv("MODEL_URL", model.URL)
	for _, agent := range args[1:] {
		env, err := model.Connect(agent, ts.Getenv("HOME"), bin)
		if errors.Is(err, testmodel.ErrNotInstalled) {
			skipWithout(ts, err)
		}
		ts.Check(err)
		for _, entry := range env {
			name, value, _ := strings.Cut(entry, "=")
			ts.Setenv(name, value)
		}
	}
}
