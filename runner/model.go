package runner

import (
	"cmp"

	"github.com/git-deckent/git-deckent/runner/internal/supervisor"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// ModelOf returns the model that a task's agent last reported, or else the one that it is told to use.
// It is empty for a command, and for an agent that is left to choose and has not said.
func ModelOf(settings *config.Config, task *state.Task) string {
	if len(task.Command) > 0 {
		return ""
	}
	if run := task.LastRun(); run != nil {
		return cmp.Or(run.Model, supervisor.ModelFor(settings.Agents[run.Agent], run.Asked))
	}
	name, err := ChooseAgent(settings, task.Agent)
	if err != nil {
		return ""
	}
	return supervisor.ModelFor(settings.Agents[name], task.Model)
}
