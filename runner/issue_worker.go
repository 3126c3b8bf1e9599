package runner

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// checkMayReadIssue keeps an issue's text from a worker that would take its prompt for commands.
func checkMayReadIssue(brief state.Brief, program config.Agent) error {
	if brief.Issue == nil || len(brief.Command) == 0 && !runsItsInput(program) {
		return nil
	}
	return state.Refuse("an issue is outside text, so it is not given to %s, which could run it", program.Command[0]).
		WithHint("choose an agent from 'git deckent agents'")
}

// runsItsInput recognises a shell or an interpreter that has been given no script.
func runsItsInput(program config.Agent) bool {
	if program.Protocol != "command" || len(program.Command) == 0 {
		return false
	}
	interpreters := []string{"sh", "bash", "dash", "zsh", "ksh", "fish", "pwsh", "powershell", "cmd", "python", "python3", "node", "perl", "ruby"}
	name := strings.TrimSuffix(filepath.Base(program.Command[0]), ".exe")
	hasScript := slices.ContainsFunc(program.Command[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	return slices.Contains(interpreters, name) && !hasScript
}
