// Package manifest reads the files that hold both a project's dependencies and the
// settings of its test runner, such as package.json, and the lockfiles beside them.
package manifest

import (
	"path"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/lazy"
)

// File is a manifest or a lockfile, before and after some work. A missing one is empty.
type File struct{ Path, Before, After string }

// format is one kind of file.
type format struct {
	name      lazy.Regexp
	ecosystem string
	// restore returns the file as it is after, with all that judges as it was before.
	restore func(before, after string) string
	// dependencies lists the packages that a manifest asks for. It is nil for a lockfile.
	dependencies func(text string) []string
}

func named(pattern string) lazy.Regexp { return lazy.Compile(`^(` + pattern + `)$`) }

var formats = []format{
	{named(`package\.json`), "node", packageJSON.restore, packageJSON.dependencies},
	{named(`package-lock\.json|npm-shrinkwrap\.json`), "node", restorePackageLock, nil},
	{named(`pnpm-lock\.yaml|yarn\.lock|bun\.lock`), "node", nil, nil},
	{named(`pnpm-workspace\.yaml`), "node", workspaceLines.restore, workspaceLines.dependencies},
	{named(`go\.mod`), "go", restoreGoMod, goDependencies},
	{named(`go\.sum`), "go", nil, nil},
	{named(`pyproject\.toml`), "python", pyproject.restore, pyproject.dependencies},
	{named(`[\w.-]*requirements[\w.-]*\.(txt|in)`), "pip", requirementLines.restore, requirementLines.dependencies},
	{named(`setup\.cfg`), "pip", restoreSetupCfg, setupCfgDependencies},
	{named(`uv\.lock|poetry\.lock|pdm\.lock`), "python", nil, nil},
	{named(`Cargo\.toml`), "rust", cargo.restore, cargo.dependencies},
	{named(`pom\.xml`), "jvm", pomLines.restore, pomLines.dependencies},
	{named(`(build|settings)\.gradle(\.kts)?|build\.sbt`), "jvm", gradleLines.restore, gradleLines.dependencies},
	{named(`libs\.versions\.toml`), "jvm", catalogLines.restore, catalogLines.dependencies},
	{named(`Gemfile|.*\.gemspec`), "ruby", gemLines.restore, gemLines.dependencies},
	{named(`Gemfile\.lock`), "ruby", nil, nil},
	{named(`Cargo\.lock`), "rust", nil, nil},
}

func formatOf(file string) (format, bool) {
	name := path.Base(file)
	if path.Base(path.Dir(file)) == "requirements" && path.Ext(name) == ".txt" {
		name = "requirements-" + name
	}
	i := slices.IndexFunc(formats, func(f format) bool { return f.name.MatchString(name) })
	if i < 0 {
		return format{}, false
	}
	return formats[i], true
}

// Is reports whether the file is a manifest or a lockfile.
func Is(file string) bool {
	_, known := formatOf(file)
	return known
}

// IsLockfile reports whether a tool writes the file, from a manifest.
func IsLockfile(file string) bool {
	f, known := formatOf(file)
	return known && f.dependencies == nil
}

// Dependencies lists the packages that a manifest asks for.
func Dependencies(file, text string) []string {
	f, _ := formatOf(file)
	if f.dependencies == nil {
		return nil
	}
	return slices.Compact(slices.Sorted(slices.Values(f.dependencies(text))))
}

// Restore returns, for each file in which the work changes something that judges,
// its text with that part as it was. The other changes, such as to dependencies, stay.
func Restore(files []File) map[string]string {
	restored := map[string]string{}
	for _, file := range files {
		f, _ := formatOf(file.Path)
		if f.restore == nil {
			continue
		}
		if text := f.restore(file.Before, file.After); text != file.After {
			restored[file.Path] = text
		}
	}
	for _, file := range files {
		if f, _ := formatOf(file.Path); f.restore == nil {
			restoreLockfile(file, f.ecosystem, files, restored)
		}
	}
	return restored
}

// restoreLockfile is for a format that only its own tool can merge. If the runner has
// changed in it, the lockfile goes back whole, and so must the manifests that it pins.
func restoreLockfile(lockfile File, ecosystem string, files []File, restored map[string]string) {
	if path.Base(lockfile.Path) == "go.sum" {
		if restored[path.Join(path.Dir(lockfile.Path), "go.mod")] != "" {
			restored[lockfile.Path] = lockfile.Before + lockfile.After // a line too many does no harm
		}
		return
	}
	after := lockedRunners(lockfile.After)
	if !slices.ContainsFunc(lockedRunners(lockfile.Before), func(entry string) bool { return !slices.Contains(after, entry) }) {
		return
	}
	for _, file := range files {
		if f, _ := formatOf(file.Path); f.ecosystem == ecosystem {
			restored[file.Path] = file.Before
		}
	}
}

// lockedName finds the package that an entry of a lockfile is about.
var lockedName = lazy.Compile(`^(?:\[\[package\]\]\nname = )?\s*["']?/?(@?[\w./-]+)`)

// lockedRunners returns a lockfile's entries for test runners. Entries are paragraphs, or else lines.
func lockedRunners(text string) (entries []string) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	separator := "\n\n"
	if strings.Contains(text, "\n  specs:\n") {
		separator = "\n"
	}
	for entry := range strings.SplitSeq(text, separator) {
		entry = strings.Trim(entry, "\n")
		if name := lockedName().FindStringSubmatch(entry); name != nil && isRunner(name[1]) {
			entries = append(entries, entry)
		}
	}
	return entries
}

// runnerNames are the test runners, assertion libraries and linters, with their plugins.
const runnerNames = `jest|vitest|mocha|jasmine|ava|tape?|uvu|chai|expect|playwright|cypress|karma|c8|nyc|eslint|prettier|typescript|biome|oxlint|` +
	`pytest|pluggy|nose2?|tox|nox|coverage|ruff|mypy|flake8|pylint|pyright|` +
	`testify|ginkgo|gomega|gotest\.tools|gotestsum|go-cmp|quicktest|golangci-lint|staticcheck|` +
	`rstest|insta|pretty_assertions|` +
	`junit\d?|testng|surefire|failsafe|assertj|hamcrest|kotest|scalatest|spock|` +
	`rspec|minitest|test-unit|rubocop|rake|bats`

var runnerName = lazy.Compile(`(?i)(^|[^a-z0-9])(` + runnerNames + `)($|[^a-z0-9])`)

// isRunner reports whether a package's name, or a line about one, names a runner.
func isRunner(text string) bool { return runnerName.MatchString(text) }

// fromElsewhere finds a package that comes from no registry, and so could be anything.
var fromElsewhere = lazy.Compile(`\b(file|link|portal|npm|git|github|https?|path|replace)\b|\./|=>`)
