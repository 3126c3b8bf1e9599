package runner

import (
	"github.com/git-deckent/git-deckent/runner/prompt"
	"github.com/git-deckent/git-deckent/state"
)

func (r *Runner) promptContext(task *state.Task) (prompt.Context, error) {
	var background prompt.Context
	if task.SprintID != "" {
		sprint, err := r.Store.Sprint(task.SprintID)
		if err != nil {
			return background, err
		}
		background.Rules = sprint.Rules
	}
	return background, nil
}
