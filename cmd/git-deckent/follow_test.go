package main

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

var updatePages = flag.Bool("update", false, "write what the commands print into the pages that scripts follow")

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	// varying matches what differs from run to run: object IDs, run IDs, times and sizes.
	varying = regexp.MustCompile(`\b[0-9a-f]{7,64}\b|\b\d{3}-\d{3}-\w+|\b(\d+m )?[\d.]+ ?(m?s|[kKM]i?B|B)\b`)
)

// follow types the commands in the console blocks of a page in docs, and compares
// what they print with what the page shows.
func follow(ts *testscript.TestScript, _ bool, args []string) {
	page := filepath.Join("..", "..", "docs", args[0])
	source, err := os.ReadFile(page)
	ts.Check(err)
	if !consoleBlock.Match(source) {
		ts.Fatalf("%s has no console block", args[0])
	}
	followed := consoleBlock.ReplaceAllStringFunc(string(source), func(shown string) string {
		printed := typeBlock(ts, shown)
		if withoutVarying(printed) == withoutVarying(shown) {
			return shown
		}
		if !*updatePages {
			ts.Fatalf("%s shows:\n%s\nbut the commands print this, which -update writes there:\n%s", args[0], shown, printed)
		}
		return printed
	})
	if *updatePages {
		ts.Check(os.WriteFile(page, []byte(followed), 0o644))
	}
}

// typeBlock runs a block's commands, which must succeed, and returns the block with their output.
func typeBlock(ts *testscript.TestScript, block string) string {
	printed := "```console\n"
	for line := range strings.Lines(block) {
		command, isCommand := strings.CutPrefix(strings.TrimSpace(line), "$ ")
		if !isCommand {
			continue
		}
		printed += line
		if folder, isCd := strings.CutPrefix(command, "cd "); isCd {
			ts.Check(ts.Chdir(folder))
			continue
		}
		ts.Check(ts.Exec("sh", "-c", "exec 2>&1; "+command))
		printed += strings.ReplaceAll(ts.ReadFile("stdout"), ts.Getenv("HOME"), "~")
	}
	return printed + "```"
}

// withoutVarying also drops the padding, which depends on the width of what varies.
func withoutVarying(text string) string {
	return regexp.MustCompile(` +`).ReplaceAllString(varying.ReplaceAllString(text, "?"), " ")
}
