package worktree

import (
	"maps"
	"path/filepath"
	"slices"
)

// lockfiles maps the files that pin a project's dependencies to the command
// that installs them.
var lockfiles = map[string]string{
	"package-lock.json":   "npm ci",
	"npm-shrinkwrap.json": "npm ci",
	"pnpm-lock.yaml":      "pnpm install --frozen-lockfile",
	"yarn.lock":           "yarn install --frozen-lockfile",
	"bun.lock":            "bun install --frozen-lockfile",
	"bun.lockb":           "bun install --frozen-lockfile",
	"uv.lock":             "uv sync --frozen",
	"poetry.lock":         "poetry install",
	"Pipfile.lock":        "pipenv sync",
	"Gemfile.lock":        "bundle install",
	"composer.lock":       "composer install",
	"mix.lock":            "mix deps.get",
}

// SuggestSetup returns a lockfile at the top of dir and the set-up command that
// it calls for, or two empty strings.
func SuggestSetup(dir string) (lockfile, command string) {
	for _, name := range slices.Sorted(maps.Keys(lockfiles)) {
		if exists(filepath.Join(dir, name)) {
			return name, lockfiles[name]
		}
	}
	return "", ""
}
