package runner

import (
	"context"
	"strings"

	"github.com/git-deckent/git-deckent/state"
)

// Queue stores a TODO task for [Runner.Spawn] to start. Its baseline and its
// worktree are made only then. With here, it will work in the user's checkout.
func (r *Runner) Queue(ctx context.Context, brief state.Brief, here bool) (*state.Task, error) {
	if strings.TrimSpace(brief.Description) == "" && len(brief.Command) == 0 {
		return nil, state.Refuse("the prompt is empty").WithHint("say what the task is to do")
	}
	if _, err := r.HomeCheckout(); err != nil {
		return nil, err
	}
	settings, err := r.Settings()
	if err == nil {
		brief, err = assign(settings, brief)
	}
	if err != nil {
		return nil, err
	}
	if here && brief.Executor != "" {
		return nil, executorHereError(brief.Executor)
	}
	return r.storeTodo(ctx, &state.Task{Brief: brief, State: state.Todo, Home: r.Home, Here: here})
}
