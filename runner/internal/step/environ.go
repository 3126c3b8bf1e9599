package step

import (
	"os"
	"strconv"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
)

// RunVariable holds the id of the run that a process belongs to.
const RunVariable = "DECKENT_RUN_ID"

// storeVariable holds the store's path in a run that has no supervisor, and so no folder in the store.
const storeVariable = "DECKENT_RUN_STORE"

// Marker is the environment entry that every process of a run carries.
func Marker(runID string) string { return RunVariable + "=" + runID }

// StoreMarker is the entry by which [OwnRun] knows whose run one without a supervisor is.
func StoreMarker(store *state.Store) string { return storeVariable + "=" + store.Path() }

// OwnRun returns the run that this process belongs to, and its task. Both are
// empty if there is none, or if it is a run in another repository.
func OwnRun(store *state.Store) (runID string, task state.TaskID) {
	runID = os.Getenv(RunVariable)
	task, ok := state.RunTask(runID)
	if !ok {
		return "", ""
	}
	_, err := os.Stat(store.Path("runs", runID))
	if err == nil || sameFolder(os.Getenv(storeVariable), store.Path()) {
		return runID, task
	}
	return "", ""
}

func sameFolder(one, other string) bool {
	oneInfo, oneErr := os.Stat(one)
	otherInfo, otherErr := os.Stat(other)
	return oneErr == nil && otherErr == nil && os.SameFile(oneInfo, otherInfo)
}

// Baseline is the commit that the shell's commands are given as DECKENT_BASELINE.
func (s *Shell) Baseline() string { return s.task.Baseline }

// Environ returns the environment of any program that works for a task.
func Environ(task *state.Task) []string {
	env := append(gitops.Environ(),
		"DECKENT_TASK_ID="+string(task.ID),
		"DECKENT_TASK_TITLE="+task.Title,
		"DECKENT_BASELINE="+task.Baseline,
		portVariable+"="+strconv.Itoa(task.Port))
	// In the user's own checkout, Compose keeps to the user's own project.
	if !task.Here {
		env = withVariable(env, composeVariable, composeProject(task))
	}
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
