// Package agents says which agent programs there are, and which of them is to review whose work.
package agents

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/runner/internal/proc"
	"github.com/git-deckent/git-deckent/state/config"
)

// builtIn is the order in which "auto" looks for an agent.
var builtIn = []string{"codex", "claude", "opencode", "cline", "gemini"}

// Names lists the built-in agents, then the configured ones.
func Names(settings *config.Config) []string {
	custom := slices.DeleteFunc(slices.Sorted(maps.Keys(settings.Agents)), func(name string) bool {
		return slices.Contains(builtIn, name)
	})
	return slices.Concat(builtIn, custom)
}

// IsInstalled takes a relative path on trust, since it is found in the worktree.
func IsInstalled(program config.Agent) bool {
	name := program.Command[0]
	return !filepath.IsAbs(name) && filepath.Base(name) != name || proc.LookPath(name) != ""
}

// Installed lists the agents that could be run.
func Installed(settings *config.Config) []string {
	return slices.DeleteFunc(Names(settings), func(name string) bool { return !IsInstalled(settings.Agents[name]) })
}

// ReviewerOf returns the first installed agent of another vendor than the worker's,
// or else the first of the same. It is empty if none is installed.
func ReviewerOf(settings *config.Config, worker string) string {
	installed := Installed(settings)
	for _, name := range installed {
		if vendorOf(settings, name) != vendorOf(settings, worker) {
			return name
		}
	}
	if len(installed) == 0 {
		return ""
	}
	return installed[0]
}

// vendorOf goes by the protocol where that is one vendor's own, and else by the agent's name.
func vendorOf(settings *config.Config, name string) string {
	if protocol := settings.Agents[name].Protocol; protocol == "codex" || protocol == "claude" {
		return protocol
	}
	return name
}
