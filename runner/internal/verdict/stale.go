package verdict

import (
	"slices"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// IsEdited reports whether the task has a verdict that is not about the work that the look shows.
func IsEdited(task *state.Task, look *review.Look) bool {
	evidence := task.Evidence
	if evidence == nil {
		return false
	}
	// Choosing the side of a conflict that the worktree already holds changes no file.
	chosenSince := task.Lineage.ChosenAt.After(evidence.JudgedAt)
	return evidence.Work.Tree != look.Tree || evidence.Work.Base != look.Base || chosenSince
}

// ChecksChanged reports whether the task's verdict rests on other commands, or another image, than the settings have for it.
func ChecksChanged(task *state.Task, settings *config.Config) bool {
	evidence := task.Evidence
	if evidence != nil && evidence.Image != "" && imageChanged(task, settings) {
		return true
	}
	if evidence == nil || slices.ContainsFunc(evidence.Checks, isSetupFailure) {
		return false
	}
	passed := task.Verdict.Passed() || evidence.Unblocked != nil && evidence.Unblocked.Verdict.Passed()
	if len(evidence.Checks) == 0 && !passed {
		return false // no check would have helped
	}
	return !slices.EqualFunc(evidence.Checks, checksNamed(settings, task.Checks), func(ran state.CheckResult, now config.Check) bool {
		return ran.Command == now.Command
	})
}

// imageChanged is false for an executor that is gone, since there is nothing to judge the task again with.
func imageChanged(task *state.Task, settings *config.Config) bool {
	image := settings.Executors[task.Executor].Image
	return image != "" && image != task.Evidence.Image
}
