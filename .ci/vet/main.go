// Command vet type-checks packages and runs the checks of "go vet", from the
// source alone. "go vet" first compiles every dependency, which takes minutes
// for each other system.
package main

import (
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/multichecker"
	"golang.org/x/tools/go/analysis/suite/vet"
)

func main() {
	// The library has this check ahead of the "go vet" of our Go version.
	checks := slices.DeleteFunc(vet.Suite, func(check *analysis.Analyzer) bool { return check.Name == "scannererr" })
	multichecker.Main(checks...)
}
