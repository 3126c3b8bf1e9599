package runner

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/proc"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// builtInAgents is the order in which agent = "auto" looks for one.
var builtInAgents = []string{"codex", "claude", "opencode", "cline", "gemini"}

// agentNames lists the built-in agents, then the configured ones.
func agentNames(settings *config.Config) []string {
	custom := slices.DeleteFunc(slices.Sorted(maps.Keys(settings.Agents)), func(name string) bool {
		return slices.Contains(builtInAgents, name)
	})
	return slices.Concat(builtInAgents, custom)
}

// ChooseAgent returns the name of the agent to use: the one asked for, else the
// configured one, else the first that is installed.
func ChooseAgent(settings *config.Config, asked string) (string, error) {
	if asked == "" {
		asked = settings.Agent
	}
	names := agentNames(settings)
	for _, name := range names {
		if strings.EqualFold(name, asked) || asked == "auto" && installed(settings.Agents[name]) {
			return name, nil
		}
	}
	if asked == "auto" {
		return "", state.Refuse("no coding agent is installed; looked for %s", strings.Join(names, ", ")).
			WithHint("install one, define your own under [agents.NAME] in deckent.toml, or use 'git deckent run -- COMMAND'")
	}
	return "", state.Refuse("there is no agent named %s", asked).WithHint("choose one of: %s", strings.Join(names, ", "))
}

// installed takes a relative path on trust, since it is found in the worktree.
func installed(program config.Agent) bool {
	name := program.Command[0]
	return !filepath.IsAbs(name) && filepath.Base(name) != name || proc.LookPath(name) != ""
}

// workerOf returns the name and the program of the worker that a brief asks for.
func workerOf(settings *config.Config, brief state.Brief) (string, config.Agent, error) {
	if len(brief.Command) > 0 {
		return filepath.Base(brief.Command[0]), config.Agent{Protocol: "command", Command: brief.Command}, nil
	}
	name, err := ChooseAgent(settings, brief.Agent)
	return name, settings.Agents[name], err
}
