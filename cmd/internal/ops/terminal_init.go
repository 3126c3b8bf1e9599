package ops

import (
	"context"
	"maps"
	"slices"

	"github.com/git-deckent/git-deckent/runner"
)

// AgentChoices are the agents that setting a project up can offer.
type AgentChoices struct {
	// Auto is the one that "auto" stands for, if any is installed.
	Auto string
	// Names lists the installed ones, and the configured one.
	Names []string
}

// GetAgentChoices starts no agent.
func GetAgentChoices(ctx context.Context, c *Caller) (AgentChoices, error) {
	var choices AgentChoices
	r, err := c.open(ctx, onlyTerminal)
	if err != nil {
		return choices, err
	}
	settings, err := r.Settings()
	if err != nil {
		return choices, err
	}
	choices.Auto, _ = runner.InstalledAgent(settings, "auto")
	for _, name := range slices.Sorted(maps.Keys(settings.Agents)) {
		if _, err := runner.InstalledAgent(settings, name); err == nil || name == settings.Agent {
			choices.Names = append(choices.Names, name)
		}
	}
	return choices, nil
}
