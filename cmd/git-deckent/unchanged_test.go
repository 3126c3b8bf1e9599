package main

import (
	"slices"

	"github.com/rogpeppe/go-internal/testscript"
)

// describeCheckout prints the branches, and the HEAD, index and files of the checkout $1.
const describeCheckout = `cd "${1:-.}"
git for-each-ref refs/heads
git --no-optional-locks status --porcelain=v2 --branch --ignored
find . -name .git -prune -o -name '.check-*' -prune -o -type f -exec cksum {} + | sort`

func describe(ts *testscript.TestScript, args []string) string {
	ts.Check(ts.Exec("sh", slices.Concat([]string{"-ec", describeCheckout, "sh"}, args)...))
	return ts.ReadFile("stdout")
}

func mark(ts *testscript.TestScript, _ bool, args []string) { ts.Setenv("MARKED", describe(ts, args)) }

func unchanged(ts *testscript.TestScript, _ bool, args []string) {
	if describe(ts, args) != ts.Getenv("MARKED") {
		ts.Fatalf("at the mark, it was:\n%s", ts.Getenv("MARKED"))
	}
}
