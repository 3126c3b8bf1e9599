package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"
)

// openTerminal runs a shell command in real tmux on a private socket, and puts
// the programs "screen" and "keys" on PATH to read it and type into it.
func openTerminal(ts *testscript.TestScript, _ bool, args []string) {
	_, err := exec.LookPath("tmux")
	skipWithout(ts, err)
	dir, err := os.MkdirTemp("", "tmux") // short, as a socket's path must be
	ts.Check(err)
	socket := filepath.Join(dir, "socket")
	ts.Defer(func() {
		_ = exec.Command("tmux", "-S", socket, "kill-server").Run()
		_ = os.RemoveAll(dir)
	})
	for name, command := range map[string]string{"screen": "capture-pane -p -J -S -", "keys": "send-keys"} {
		script := fmt.Sprintf("#!/bin/sh\nexec tmux -S %s %s \"$@\"\n", socket, command)
		ts.Check(os.WriteFile(filepath.Join(dir, name), []byte(script), 0o700))
	}
	ts.Setenv("PATH", dir+string(os.PathListSeparator)+ts.Getenv("PATH"))
	ts.Check(ts.Exec("tmux", "-S", socket, "-f", os.DevNull, "-u", "new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", args[0]+"; exec cat"))
}

// skipWithout skips the script if a program is missing, but never in CI.
func skipWithout(ts *testscript.TestScript, missing error) {
	if missing != nil && os.Getenv("CI") == "" {
		ts.Value(skipKey{}).(func(...any))(missing)
	}
	ts.Check(missing)
}

func needs(ts *testscript.TestScript, _ bool, args []string) {
	_, err := exec.LookPath(args[0])
	skipWithout(ts, err)
}
