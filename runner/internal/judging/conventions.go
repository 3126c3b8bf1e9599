package judging

import (
	"path"
	"strings"

	"github.com/git-deckent/git-deckent/internal/pattern"
	"github.com/git-deckent/git-deckent/runner/internal/lazy"
)

// Role is what a file has to do with judging.
type Role int

// The roles.
const (
	// Code is judged, and does not judge.
	Code Role = iota
	// Test is a test, or code that serves tests.
	Test
	// Data is a fixture, a snapshot or a golden file.
	Data
	// Configuration is that of a test runner, a linter or a tool that starts one.
	Configuration
)

func anyOf(patterns ...string) lazy.Regexp { return lazy.Compile(strings.Join(patterns, "|")) }

// wholeName matches a file's whole name, in any letter case.
func wholeName(patterns ...string) lazy.Regexp {
	return lazy.Compile(`(?i)^(` + strings.Join(patterns, "|") + `)$`)
}

var testNames = anyOf(
	`_test\.go$`,
	`(^|[._-])(test|spec|test-d|e2e|cy)\.[cm]?[jt]sx?$`, `^test[_-].*\.[cm]?[jt]sx?$`, `^tests\.[cm]?[jt]s$`,
	`^test_.*\.py$`, `_tests?\.py$`, `^tests?\.py$`,
	`(^|_)tests?\.rs$`,
	`(Tests?|TestCase|IT)\.(java|kt|scala|groovy)$`, `^Test[A-Z].*\.(java|kt)$`, `Spec\.(scala|groovy)$`, `_test\.clj$`,
	`_(spec|test)\.rb$`, `^test_.*\.rb$`,
	`\.bats$`, `(^|[._-])(tests?|spec)\.(ba|z)?sh$`, `^tests?[_-].*\.(ba|z)?sh$`,
)

var dataNames = anyOf(
	`\.(snap|snapshot|golden|expected|ambr|txtar|feature)$`, `\.(golden|expected|approved|verified|snap)\.`, `^(expected|golden)([._-]|$)`, `[_-](expected|golden)\.`,
)

var testFolders = wholeName(
	`tests?`, `__tests__`, `e2e`, `cypress`, `step_definitions`, `__mocks__`,
	`(unit|integration|functional|acceptance|android|common|jvm|js)[_-]?tests?`, `test[_-]?(utils?|helpers?|support|fixtures|suite|cases)`,
)

// specFolders hold tests in some languages, and in the others a package like any other.
var (
	specFolders = wholeName(`specs?`)
	hasNoSpecs  = anyOf(`\.(go|py|rs|java|kt)$`)
)

var dataFolders = wholeName(`test[_-]?data`, `_*fixtures?_*`, `__(file_|image_)?snapshots__`, `goldens?`, `cassettes`, `proptest-regressions`)

var configurationNames = wholeName(
	// Tools that start checks
	`(gnu)?makefile`, `.*\.mk`, `\.?justfile`, `taskfile(\.dist)?\.ya?ml`, `magefile\.go`, `\.shellcheckrc`, `\.batsrc`, `\.shellspec`, `\.?codecov\.ya?ml`,
	// Go
	`\.golangci\.(ya?ml|toml|json)`, `staticcheck\.conf`, `\.?revive\.toml`, `go\.work`,
	// Node
	`(jest|vitest|vite|ava|playwright|cypress|eslint|prettier|stylelint|nyc|c8|babel|xo|wdio)(\.[\w-]+)*\.(config|conf|setup|workspace|projects)\.\w+`,
	`karma\.conf\.\w+`, `setuptests\.\w+`, `jasmine\.\w*js\w*`, `mocha\.opts`, `tsconfig.*\.json`, `biome\.jsonc?`, `turbo\.json`, `nx\.json`, `bunfig\.toml`, `deno\.jsonc?`,
	`\.(mocharc|eslintrc|prettierrc|stylelintrc|nycrc|c8rc|taprc|babelrc|swcrc|oxlintrc|npmrc|yarnrc|pnpmfile)(\.\w+)?`, `\.(eslint|prettier|stylelint)ignore`,
	// Python
	`conftest\.py`, `\.?pytest\.(ini|toml)`, `tox\.(ini|toml)`, `noxfile\.py`, `\.coveragerc`, `\.flake8`, `\.?ruff\.toml`, `\.?mypy\.ini`, `\.?pylintrc`,
	`pyrightconfig\.json`, `(site|user)customize\.py`, `uv\.toml`,
	// Rust
	`\.?clippy\.toml`, `\.?rustfmt\.toml`, `nextest\.toml`, `rust-toolchain(\.toml)?`, `deny\.toml`,
	// The JVM
	`(gradlew|mvnw)(\.bat|\.cmd)?`, `gradle\.properties`, `junit-platform\.properties`, `testng.*\.xml`, `(checkstyle|pmd|spotbugs|detekt)[\w-]*\.(xml|ya?ml)`,
	// Ruby
	`rakefile`, `.*\.rake`, `\.rspec(-local)?`, `\.rubocop[\w-]*\.ya?ml`, `\.standard\.ya?ml`, `\.simplecov`,
)

// configurationPaths are known by their folder. Packages that are committed could stand in for the runner.
var configurationPaths = lazy.Compile(`(^|/)(\.cargo/config(\.toml)?$|\.mvn/|gradle/wrapper/|buildSrc/|\.bundle/config$|\.yarn/(releases|plugins)/|` +
	`node_modules/\.bin/|\.?venv/)|(^|/)(node_modules|vendor)/(.*/)?(jest|mocha|vitest|chai|testify|gomega|ginkgo)/`)

// mainSources holds only code on the JVM, whatever its packages are called.
var mainSources = lazy.Compile(`(^|/)src/main/(java|kotlin|scala|groovy|resources)/`)

var readme = wholeName(`readme(\.(md|rst|txt))?`)

// RoleOf goes by each ecosystem's conventions, and by the globs of test_paths, which win.
func RoleOf(file string, testPaths []string) Role {
	role := conventionalRole(file)
	switch included, matched := pattern.Decide(testPaths, file); {
	case matched && !included:
		return Code
	case included && role == Code:
		return Test
	}
	return role
}

func conventionalRole(file string) Role {
	name := path.Base(file)
	amongTests := inFolder(file, testFolders) || inFolder(file, specFolders) && !hasNoSpecs.MatchString(name)
	switch {
	case configurationNames.MatchString(name) && !inFolder(file, dataFolders), configurationPaths.MatchString(file):
		return Configuration
	case mainSources.MatchString(file) && !strings.Contains(file, "src/test/"), readme.MatchString(name):
		return Code
	case inFolder(file, dataFolders), dataNames.MatchString(name) && !isSource(name):
		return Data
	case testNames.MatchString(name):
		return Test
	case amongTests && isSource(name):
		return Test
	case amongTests:
		return Data
	}
	return Code
}

func inFolder(file string, names lazy.Regexp) bool {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if names.MatchString(folder) {
			return true
		}
	}
	return false
}

var sourceNames = lazy.Compile(`\.(go|[cm]?[jt]sx?|py|pth|rs|java|kts?|scala|groovy|clj|rb|(ba|z)?sh|bats)$|\.\w+\.\w+Extension$`)

func isSource(name string) bool { return sourceNames.MatchString(name) }

// Role is [RoleOf] under the work's settings.
func (w *Work) Role(file string) Role {
	role, known := w.roles[file]
	if !known {
		role = RoleOf(file, w.settings.TestPaths)
		w.roles[file] = role
	}
	return role
}

// IsTest reports whether the file is a test or its data.
func (w *Work) IsTest(file string) bool { return w.Role(file) == Test || w.Role(file) == Data }
