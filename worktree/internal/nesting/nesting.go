// Package nesting knows the tools that go wrong when one checkout lies inside another.
package nesting

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// atTheTop names, in lower case, what gives such a tool away at the top of a working tree.
// The same file in a subfolder does no harm: a nested checkout is neither below nor above it.
var atTheTop = []string{
	// Cargo passes over a workspace that excludes a crate, and finds the outer one.
	// It also adds up the flags of every .cargo above it.
	"cargo.toml", ".cargo",
	// Go uses the nearest go.work, which is often not committed.
	"go.work",
	// What a checkout has not installed is taken from the outer one, and test runners crawl the inner one.
	"package.json", "node_modules", "pnpm-workspace.yaml", "deno.json", "deno.jsonc", "pubspec.yaml",
	// uv installs into the nearest .venv, and pytest loads the conftest.py of folders above.
	"pyproject.toml", "uv.toml", ".venv", "conftest.py",
	// A build without its own copy of these joins the outer build.
	"settings.gradle", "settings.gradle.kts", ".mvn",
	// Bazel builds the inner checkout as part of //..., and Buck takes the outermost project.
	"module.bazel", "workspace.bazel", ".bazelversion", ".bazelrc", ".buckconfig",
	// MSBuild files import their namesakes from above, and NuGet merges all of its own.
	"directory.build.props", "directory.build.targets", "directory.packages.props", "nuget.config",
	// Dune takes the outermost project for the root of a build.
	"dune-project", "dune-workspace",
	// RuboCop takes its exclusions from the outermost file.
	".rubocop.yml",
}

// workspaces list their members by path, so they refuse a copy of one at another path below them.
var workspaces = []string{"Cargo.toml", "go.work"}

// Misleads reports whether tools would go wrong in a checkout nested in the
// working tree dir, and not in one under the folder elsewhere.
func Misleads(dir, elsewhere string) bool {
	entries, _ := os.ReadDir(dir)
	if slices.ContainsFunc(entries, givesAway) {
		return true
	}
	return dir != "" && belowWorkspace(dir, elsewhere)
}

func givesAway(entry os.DirEntry) bool {
	// Bazel's older file goes by its exact name, since many projects have a folder called workspace.
	return entry.Name() == "WORKSPACE" || slices.Contains(atTheTop, strings.ToLower(entry.Name()))
}

// belowWorkspace reports whether the whole repository, a submodule say, is part of a workspace.
func belowWorkspace(dir, elsewhere string) bool {
	for above := filepath.Dir(dir); above != filepath.Dir(above); above = filepath.Dir(above) {
		if elsewhere == "" || strings.HasPrefix(elsewhere, above+string(filepath.Separator)) {
			return false // the other place is no better
		}
		for _, name := range workspaces {
			if _, err := os.Stat(filepath.Join(above, name)); err == nil {
				return true
			}
		}
	}
	return false
}
