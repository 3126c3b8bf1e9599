package runner

import (
	"context"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/verdict"
	"github.com/git-deckent/git-deckent/state"
)

// repeatConcerns adds to a landing what its reader must not have missed.
func (a *landAttempt) repeatConcerns(ctx context.Context, look *review.Look) error {
	task := look.Task
	settings := (&viewer{runner: a.Runner}).settingsOrDefault(task)
	concerns, err := verdict.Concerns(ctx, a.Reviewer, settings, look)
	for _, concern := range concerns {
		a.result.Concerns = append(a.result.Concerns, LandedConcern{ID: task.ID, Concern: concern})
	}
	for _, reason := range verdict.BlockerReasons(task) {
		a.Notice(state.Say("task %s: %v", task.ID, reason))
	}
	if settings.Reviewer != "" && (task.Evidence == nil || task.Evidence.Opinion == nil) {
		a.Notice(state.Say("task %s was not reviewed; 'git deckent verify %[1]s' asks the reviewer", task.ID))
	}
	if task.Evidence == nil {
		return err
	}
	if opinion := task.Evidence.Opinion; opinion != nil && opinion.Problem != "" {
		a.Notice(state.Say("task %s was not reviewed: %v", task.ID, opinion.Problem))
	}
	for _, warning := range task.Evidence.Warnings {
		a.Notice(state.Say("task %s: %v", task.ID, warning))
	}
	return err
}
