package step

import (
	"os"
	"strconv"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
)

// RunVariable holds the id of the run that a process belongs to.
const RunVariable = "DECKENT_RUN_ID"

// Marker is the environment entry that every process of a run carries.
func Marker(runID string) string { return RunVariable + "=" + runID }

// Environ returns the environment of any program that works for a task.
func Environ(task *state.Task) []string {
	env := append(gitops.Environ(),
		"DECKENT_TASK_ID="+string(task.ID),
		"DECKENT_TASK_TITLE="+task.Title,
		"DECKENT_BASELINE="+task.Baseline,
		"DECKENT_PORT="+strconv.Itoa(task.Port))
	if task.Path == "" {
		return env
	}
	// Should the worktree lose its .git file, git must not find the user's checkout above it.
	ceiling := task.Root
	if inherited := os.Getenv("GIT_CEILING_DIRECTORIES"); inherited != "" {
		ceiling += string(os.PathListSeparator) + inherited
	}
	return append(env, "GIT_CEILING_DIRECTORIES="+ceiling)
}
