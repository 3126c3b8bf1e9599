package concern

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/judging"
	"github.com/git-deckent/git-deckent/runner/internal/lazy"
	"github.com/git-deckent/git-deckent/runner/internal/manifest"
	"github.com/git-deckent/git-deckent/runner/internal/wording"
	"github.com/git-deckent/git-deckent/state"
)

var (
	workflows = lazy.Compile(`^(\.(github|gitea|forgejo)/(workflows|actions)/|\.(circleci|buildkite|woodpecker|semaphore|gitlab/ci|ci)/|` +
		`(\.gitlab-ci|\.travis|\.drone|\.woodpecker|\.cirrus|\.?appveyor|azure-pipelines|bitbucket-pipelines|cloudbuild)\.ya?ml$)|(^|/)Jenkinsfile$`)
	hooks = lazy.Compile(`^(\.husky|\.git-?hooks|githooks|\.hooks|\.lefthook)/|^(\.?lefthook(-local)?\.\w+|\.pre-commit-config\.ya?ml|\.overcommit\.yml|\.huskyrc.*)$`)
	// permissions matches the files that say what an agent may do, or that make it run something.
	permissions = lazy.Compile(`(^|/)(\.claude/(settings.*\.json$|hooks/)|\.mcp\.json$|\.codex/|opencode\.jsonc?$|\.opencode/(plugins?|agents?|tools?)/|` +
		`\.gemini/(settings\.json$|policies/)|\.cursor/(mcp|hooks|cli)\.json$|\.clinerules/hooks/|\.vscode/mcp\.json$)|` +
		`^(deckent\.toml|\.worktreeinclude|\.deckent/config\.json)$|^\.deckent/plugins/`)
	// instructions are read by an agent as its own orders.
	instructions = lazy.Compile(`(^|/)((CLAUDE|AGENTS|GEMINI)(\.\w+)?\.md$|\.(claude|opencode|gemini|agents|clinerules)(/|$))`)
	// notOurs matches others' code, and what a tool has written.
	notOurs = lazy.Compile(`(^|/)(vendor|node_modules|third[_-]?party)/|\.min\.(js|css)$|\.pb\.go$`)
)

// SteersAgent reports whether an agent that works in a checkout obeys the file.
func SteersAgent(file string) bool {
	return permissions.MatchString(file) || instructions.MatchString(file)
}

func sensitiveFiles(work *judging.Work) (concerns []state.Concern) {
	for _, change := range work.Changes {
		add := func(kind state.ConcernKind, text state.Message) {
			concerns = append(concerns, newConcern(kind, change.Path, 0, text))
		}
		switch {
		case work.Role(change.Path) == judging.Data, notOurs.MatchString(change.Path):
		case strings.HasSuffix(change.Path, ".md") && !grantsSomething(change):
		case permissions.MatchString(change.Path), grantsSomething(change):
			add(state.ConcernPermissions, state.Say("it changes what agents may do, or how their work is checked"))
		case hooks.MatchString(change.Path):
			add(state.ConcernHook, state.Say("it changes a git hook, which runs on the machine of whoever commits"))
		case workflows.MatchString(change.Path):
			add(state.ConcernWorkflow, state.Say("it changes what CI runs"))
		case path.Base(change.Path) == "package.json" && installScriptsOf(change.Before) != installScriptsOf(change.After):
			add(state.ConcernHook, state.Say("it changes a script that runs whenever the package is installed"))
		}
	}
	return concerns
}

// grant matches a line at the top of a subagent, a skill or a command that says what it may do.
var grant = lazy.Compile(`(?m)^(permissionMode|permission|allowed-tools|tools|hooks):.*`)

func grantsSomething(change judging.Change) bool {
	return instructions.MatchString(change.Path) && !slices.Equal(grant().FindAllString(change.Before, -1), grant().FindAllString(change.After, -1))
}

type installScripts struct{ Preinstall, Install, Postinstall, Prepare string }

func installScriptsOf(text string) installScripts {
	var parsed struct{ Scripts installScripts }
	_ = json.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &parsed) // a broken manifest runs nothing
	return parsed.Scripts
}

// dependencies does not count a package that has only moved from one changed manifest to another.
func dependencies(work *judging.Work) (concerns []state.Concern) {
	var known []string
	for _, change := range work.Changes {
		known = append(known, manifest.Dependencies(change.Path, change.Before)...)
	}
	for _, change := range work.Changes {
		added := slices.DeleteFunc(manifest.Dependencies(change.Path, change.After), func(name string) bool { return slices.Contains(known, name) })
		if len(added) > 0 && work.Role(change.Path) != judging.Data && !notOurs.MatchString(change.Path) {
			concerns = append(concerns, newConcern(state.ConcernDependency, change.Path, 0, state.Say("it adds a dependency on %s", wording.SomeOf(added, mostNames))))
			known = append(known, added...)
		}
	}
	return concerns
}

// largeBinary is the size from which a file that nobody can read is worth a look.
const largeBinary = 512 << 10

func binaries(work *judging.Work) (concerns []state.Concern) {
	moved := map[string]bool{}
	for _, change := range work.Changes {
		moved[change.Old.ID] = true
	}
	for _, change := range work.Changes {
		size := float64(change.Size) / (1 << 20)
		switch {
		case change.Size < largeBinary, moved[change.New.ID], change.After != "":
		case change.Binary:
			concerns = append(concerns, newConcern(state.ConcernBinary, change.Path, 0, state.Say("it adds a binary file of %.1f MiB", size)))
		default:
			concerns = append(concerns, newConcern(state.ConcernBinary, change.Path, 0, state.Say("it adds a file of %.1f MiB, which was too large to be searched", size)))
		}
	}
	return concerns
}
