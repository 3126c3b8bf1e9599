package analyzer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/state/config"
	"github.com/git-deckent/git-deckent/worktree"
)

// checks proposes commands for each stack at the top of the project.
func (p *project) checks() []config.Check {
	checks := []config.Check{}
	taken := func(name string) bool {
		return slices.ContainsFunc(checks, func(check config.Check) bool { return check.Name == name })
	}
	add := func(stack, name, command string) {
		if taken(name) {
			name = stack + "-" + name
		}
		checks = append(checks, config.Check{Name: name, Command: command})
	}

	if p.tracks("go.mod") {
		add("go", "vet", "go vet ./...")
		add("go", "test", "go test ./...")
	}
	if p.tracks("Cargo.toml") {
		add("cargo", "test", "cargo test")
	}
	for _, name := range []string{"lint", "typecheck", "type-check", "build", "test"} {
		if script := p.node.Scripts[name]; strings.TrimSpace(script) != "" && !strings.Contains(script, "no test specified") {
			add("node", name, p.packageManager()+" run "+name)
		}
	}
	if slices.ContainsFunc(testFrameworks, func(s sign) bool { return s.name == "pytest" && p.shows(s) }) {
		add("python", "test", p.pytest())
	}
	if !taken("test") && regexp.MustCompile(`(?m)^test *:([^=]|$)`).MatchString(p.read("Makefile")) {
		add("make", "test", "make test")
	}
	return checks
}

func (p *project) packageManager() string {
	declared, _, _ := strings.Cut(p.node.PackageManager, "@")
	switch {
	case declared == "pnpm", p.tracks("pnpm-lock.yaml"):
		return "pnpm"
	case declared == "yarn", p.tracks("yarn.lock"):
		return "yarn"
	case declared == "bun", p.tracks("bun.lock"), p.tracks("bun.lockb"):
		return "bun"
	}
	return "npm"
}

func (p *project) pytest() string {
	switch {
	case p.tracks("uv.lock"):
		return "uv run pytest"
	case p.tracks("poetry.lock"):
		return "poetry run pytest"
	case p.tracks("Pipfile.lock"):
		return "pipenv run pytest"
	}
	return "python3 -m pytest"
}

// setup proposes what a fresh checkout needs, which has only tracked lockfiles.
func (p *project) setup() []string {
	lockfile, command := worktree.SuggestSetup(p.root.Name())
	switch {
	case p.tracks(lockfile):
		return []string{command}
	case len(p.node.Dependencies)+len(p.node.DevDependencies) == 0:
		return []string{}
	case p.packageManager() == "npm":
		// A new lockfile would count as each task's work.
		return []string{"npm install --no-package-lock"}
	}
	return []string{p.packageManager() + " install"}
}
