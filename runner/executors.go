package runner

import (
	"cmp"
	"slices"

	"github.com/git-deckent/git-deckent/runner/internal/executor"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// AgentFor is [InstalledAgent] for a worker in that executor, or on this machine if it is empty.
// In an executor, the image has the agent and the secrets have its key.
func AgentFor(settings *config.Config, asked, executorName string) (string, error) {
	if executorName == "" {
		return InstalledAgent(settings, asked)
	}
	name, err := ChooseAgent(settings, asked)
	if err != nil && cmp.Or(asked, settings.Agent) == "auto" {
		return "", state.Refuse("no agent is named for the executor %s", executorName).
			WithHint("name the one in its image with --agent, or with 'git deckent config set agent NAME'")
	}
	return name, err
}

func executorHereError(executorName string) error {
	return state.Refuse("a task in your own checkout cannot run in the executor %s", executorName).
		WithHint("leave out --here, or add --executor local")
}

// collectedSession returns the agent's last conversation that has come back from a container, if any.
func (r *Runner) collectedSession(task *state.Task, agent string) string {
	for _, run := range slices.Backward(task.Runs) {
		if run.Agent == agent && run.Session != "" && !neverReachedModel(run) && executor.HasConversation(r.Repo, task, run.Session) {
			return run.Session
		}
	}
	return ""
}
