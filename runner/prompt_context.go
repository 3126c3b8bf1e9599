package runner

import (
	"github.com/git-deckent/git-deckent/runner/prompt"
	"github.com/git-deckent/git-deckent/state"
)

func (r *Runner) promptContext(task *state.Task) (prompt.Context, error) {
	background := prompt.Context{Library: r.library(r.homeOf(task))}
	if task.SprintID == "" {
		return background, nil
	}
	sprint, err := r.Store.Sprint(task.SprintID)
	if err != nil {
		return background, err
	}
	background.Rules = sprint.Rules
	if sprint.Settings != nil {
		for _, check := range sprint.Settings.Checks {
			background.Checks = append(background.Checks, check.Name)
		}
	}
	return background, nil
}

// library reads a home's personas and skills, and reports the broken ones.
func (r *Runner) library(home string) *prompt.Library {
	library := prompt.Load(home)
	for _, problem := range library.Problems {
		r.Notice(state.Say("%s", problem))
	}
	return library
}
