package ops

import (
	"regexp"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/state/config"
)

// masked stands in for a secret.
const masked = "********"

// maskSettings hides the notify command, the agents' arguments and the executors' options
// from all but the terminal. They are where a webhook's address or a key is typed.
func (c *Caller) maskSettings(settings *config.Config) {
	if c.role == Terminal {
		return
	}
	if settings.Notify != "" {
		settings.Notify = masked
	}
	builtIn := config.Default().Agents
	for name, agent := range settings.Agents {
		if len(agent.Command) == 0 || slices.Equal(agent.Command, builtIn[name].Command) {
			continue
		}
		// A whole command line may have been typed as the program.
		program, _, hasSpace := strings.Cut(agent.Command[0], " ")
		if hasSpace || len(agent.Command) > 1 {
			agent.Command = []string{program, masked}
			settings.Agents[name] = agent
		}
	}
	for name, executor := range settings.Executors {
		if len(executor.Options) > 0 {
			executor.Options = []string{masked}
			settings.Executors[name] = executor
		}
	}
}

// agentArguments finds what follows the program in a line of the commands to accept.
var agentArguments = regexp.MustCompile(`(?m)(agents\.\S+\.command = \["(?:[^"\\ ]|\\.)*)(?: |", ?").*$`)

// executorOptions finds an executor's options in such a line.
var executorOptions = regexp.MustCompile(`(?m)(executors\.\S+\.options = \[)".*$`)

// maskText hides the same arguments in a message that lists the project's commands.
func (c *Caller) maskText(text string) string {
	if c.role == Terminal {
		return text
	}
	text = executorOptions.ReplaceAllString(text, `$1"`+masked+`"]`)
	return agentArguments.ReplaceAllString(text, `$1","`+masked+`"]`)
}
