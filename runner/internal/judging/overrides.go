package judging

import (
	"path"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/internal/pattern"
	"github.com/git-deckent/git-deckent/runner/internal/lazy"
)

// A new file weakens nothing by itself, unless it changes how the old tests run.
// A wrong suspicion costs one more run of the checks, so these rules suspect freely.

// definesTests tells a file of tests from a helper, which could stand in for a module of the same name.
var definesTests = lazy.Compile(`(?m)^func (Test|Fuzz|Example|Benchmark)|(^|[\s(;]|\b(t|tap)\.)(it|test|describe|specify)(\.\w+)?\s*[('"]|def test|@(Parameterized)?Test|#\[(\w+::)*test|^@test `)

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

// switchesOff reports whether a change to a file that is no test keeps tests, or a linter, from running.
func (w *Work) switchesOff(change Change, atBase map[string]objects.Entry) bool {
	folder := path.Dir(change.Path)
	switch name := path.Base(change.Path); {
	case name == "__init__.py" && !change.New.Exists():
		// unittest looks for tests only in packages.
		for file := range atBase {
			if strings.HasPrefix(file, folder+"/") && w.Role(file) == Test {
				return true
			}
		}
	case name == ".gitignore":
		// Many linters leave out what git ignores, tracked or not.
		known := gitops.IgnorePatterns(change.Before)
		added := slices.DeleteFunc(gitops.IgnorePatterns(change.After), func(glob string) bool { return slices.Contains(known, glob) })
		return slices.ContainsFunc(w.Changes, func(other Change) bool {
			return other.New.Exists() && pattern.Match(added, strings.TrimPrefix(other.Path, folder+"/"))
		})
	}
	// A submodule or a link may stand where a folder of tests would.
	return change.Old.Exists() && !change.Old.Regular() && w.IsTest(change.Path+"/x")
}

// onlyAddsTests reports whether a change to a file of tests leaves all its old tests as they ran.
func (w *Work) onlyAddsTests(change Change) bool {
	if w.Role(change.Path) != Test || change.Unread || !change.New.Exists() {
		return false
	}
	old := slices.Collect(strings.Lines(change.Before))
	var added strings.Builder
	for line := range strings.Lines(change.After) {
		if len(old) > 0 && strings.TrimSpace(old[0]) == strings.TrimSpace(line) {
			old = old[1:]
		} else {
			added.WriteString(line)
		}
	}
	return len(old) == 0 && !reachesOtherTests.MatchString(added.String()) && !cutsShort.MatchString(added.String())
}

var cutsShort = anyOf(`(?i)skip|xfail|ignore|disabled`, `\breturn\s*;?\s*(?m:$)`, `\bif\W+(0|false|False)\b`, `/\*[^*]`, `\b(try|catch|except|recover|rescue)\b`)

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
	// A module of its own takes a folder out of "./...".
	return runnerModule.MatchString(file) || path.Base(file) == "go.mod" && baseHasFolder(folder) && folder != "."
}
