package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// openTerminal runs a shell command in real tmux on a private socket, and puts
// the programs "screen", "keys" and "resize" on PATH to read it, type into it and
// size it. Any other tmux of the script gets a second private server.
func openTerminal(ts *testscript.TestScript, _ bool, args []string) {
	provide(ts, "tmux")
	dir, err := os.MkdirTemp("", "tmux") // short, as a socket's path must be
	ts.Check(err)
	socket := filepath.Join(dir, "socket")
	ts.Defer(func() {
		_ = exec.Command("tmux", "-S", socket, "kill-server").Run()
		_ = exec.Command("tmux", "-S", filepath.Join(dir, fmt.Sprint("tmux-", os.Getuid()), "default"), "kill-server").Run()
		_ = os.RemoveAll(dir)
	})
	ts.Setenv("TMUX_TMPDIR", dir)
	ts.Setenv("LANG", "C.UTF-8")
	ts.Setenv("SHELL", "/bin/sh") // a service account has none that runs a command
	for name, command := range map[string]string{"screen": "capture-pane -p -J -S -", "keys": "send-keys", "resize": "resize-window"} {
		script := fmt.Sprintf("#!/bin/sh\nexec tmux -S %s %s \"$@\"\n", socket, command)
		ts.Check(os.WriteFile(filepath.Join(dir, name), []byte(script), 0o700))
	}
	ts.Setenv("PATH", dir+string(os.PathListSeparator)+ts.Getenv("PATH"))
	ts.Check(ts.Exec("tmux", "-S", socket, "-f", os.DevNull, "-u", "new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", args[0]+"; exec cat"))
}

// shows waits until the terminal matches every pattern, or none of them.
func shows(ts *testscript.TestScript, negated bool, patterns []string) {
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(50 * time.Millisecond) {
		read := exec.Command("tmux", "-u", "-S", filepath.Join(ts.Getenv("TMUX_TMPDIR"), "socket"), "capture-pane", "-p")
		screen, err := read.Output()
		ts.Check(err)
		wrong := slices.IndexFunc(patterns, func(p string) bool { return regexp.MustCompile("(?m)"+p).Match(screen) == negated })
		if wrong < 0 {
			ts.Logf("%s", screen)
			return
		} else if time.Now().After(deadline) {
			ts.Fatalf("waited in vain on %q:\n%s", patterns[wrong], screen)
		}
	}
}
