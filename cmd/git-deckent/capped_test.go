package main

import "github.com/rogpeppe/go-internal/testscript"

// capped runs a shell command whose every process may have 512 MiB of memory
// and 30 seconds of CPU, which a busy machine does not use up.
func capped(ts *testscript.TestScript, negated bool, args []string) {
	provide(ts, "timeout")
	caps := "ulimit -d 524288 && ulimit -t 30 && "
	if detectsRaces() {
		caps = "" // the race detector needs many times as much of both
	}
	exits(ts, negated, []string{args[0], "timeout", "300", "sh", "-c", caps + args[1]})
}
