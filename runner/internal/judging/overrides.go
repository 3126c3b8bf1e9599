package judging

import (
	"path"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/lazy"
)

// A new file weakens nothing by itself, unless it changes how the old tests run.
// A wrong suspicion costs one more run of the checks, so these rules suspect freely.

// definesTests tells a file of tests from a helper, which could stand in for a module of the same name.
var definesTests = lazy.Compile(`(?m)^func (Test|Fuzz|Example|Benchmark)|\b(it|test|describe|specify)\b\s*[('"]|def test|@(Parameterized)?Test|#\[(\w+::)*test|^@test `)

var reachesOtherTests = anyOf(
	// It ends the process, or runs before all tests.
	`\bTestMain\b`, `(?m)^func init\(`, `(?m)^var .*\(`, `(?m)^var \(`, `\b_?[eE]xit(Code|code)?\b\s*[(!=]`, `\bat_?exit\b`, `\bexit( 0)?\s*(?m:$)`, `\bexit 0`, `SystemExit`,
	`(?m)^(before|after)(Each|All)?\(`, `mochaHooks`, `pytest_plugins`, `\bload_tests\b`, `RSpec\.configure`, `Runtime\.getRuntime`,
	// It leaves the others out.
	`\.only\b`, `\b(fit|fdescribe|fcontext)\b`, `:focus\b`, `\bfocus: true`,
	// It replaces what they call.
	`(?m)^(\w+|require\(.*\))(\.\w+|\[.*\])+\s*=[^=]`, `(?m)^(setattr|Object\.(assign|defineProperty))\(`, `sys\.modules`, `require\.cache`, `\.prototype\b`,
	`(?m)^module \w+`, `(?m)^class \w+(::\w+)*\s*$`, `(?m)^func (len|cap|append|copy|min|max)\(`,
	// It rewrites their files.
	`\b(WriteFile|writeFile(Sync)?|write_text)\(.*(golden|expected|testdata|snap)`,
)

// runnerModule matches a module that would be imported in place of a test runner.
var runnerModule = lazy.Compile(`(^|/)(_?pytest|pluggy|unittest|doctest|nose2?|mypy|flake8|pylint|ruff)(\.py$|/__(init|main)__\.py$)|` +
	`\.(dist|egg)-info/entry_points\.txt$|(^|/)lib/(minitest|rspec|test/unit)(\.rb$|/)`)

// overrides reports whether a new file may change how the base's own tests run.
func (w *Work) overrides(added Change, baseHasFolder func(string) bool) bool {
	file := added.Path
	folder := path.Dir(file)
	switch w.Role(file) {
	case Test:
		isTest := testNames.MatchString(path.Base(file)) || definesTests.MatchString(added.After) || strings.HasSuffix(file, "sh")
		return !isTest || added.Unread || reachesOtherTests.MatchString(added.After)
	case Configuration:
		// A new package may bring its own.
		return baseHasFolder(folder) || configurationPaths.MatchString(file) || w.IsTest(folder+"/x") || path.Base(file) == "conftest.py" ||
			strings.HasPrefix(path.Base(folder), ".")
	case Data:
		return false
	}
	// A module of its own takes a folder out of "./...", and a manifest may hold a runner's settings.
	return runnerModule.MatchString(file) || path.Base(file) == "go.mod" && baseHasFolder(folder) && folder != "."
}
