package verdict

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/git-deckent/git-deckent/runner/internal/executor"
	"github.com/git-deckent/git-deckent/state"
)

// Check runs the checks in a fresh checkout of the commit, so that they see the tree that would land
// and nothing else. They run wherever one of the subject's tasks does, and must pass in each such place.
func (j *Judge) Check(ctx context.Context, subject Subject) (Checked, error) {
	checks := checksNamed(j.Settings, subject.Only)
	if len(checks) == 0 {
		return Checked{Results: []state.CheckResult{}}, nil
	}
	var all Checked
	for i, task := range onePerExecutor(subject.Tasks) {
		var checked Checked
		var err error
		if task.Executor == "" {
			checked, err = j.checkLocally(ctx, subject, checks)
		} else {
			checked, err = j.checkInExecutor(ctx, task, subject, checks)
		}
		if err != nil {
			return checked, err
		}
		if i == 0 {
			all = checked
		} else {
			all.Results = worseOf(all.Results, checked.Results)
		}
	}
	return all, nil
}

// onePerExecutor returns the last task of each executor. This machine counts as one.
func onePerExecutor(tasks []*state.Task) (chosen []*state.Task) {
	for _, task := range slices.Backward(tasks) {
		if !slices.ContainsFunc(chosen, func(other *state.Task) bool { return other.Executor == task.Executor }) {
			chosen = append(chosen, task)
		}
	}
	return chosen
}

// worseOf returns, for each check, the worse of its results in two places.
func worseOf(one, other []state.CheckResult) []state.CheckResult {
	results := slices.Clone(one)
	for _, result := range other {
		i := slices.IndexFunc(results, func(r state.CheckResult) bool { return r.Name == result.Name })
		if i < 0 {
			results = append(results, result)
		} else if gravity(result) > gravity(results[i]) {
			results[i] = result
		}
	}
	return results
}

func gravity(result state.CheckResult) int {
	switch {
	case !result.Passed && !result.FailsOnBase:
		return 3
	case !result.Passed:
		return 2
	case result.Flaky:
		return 1
	}
	return 0
}

// placeOf says where the containers for the task's checks are made.
func (j *Judge) placeOf(task *state.Task, subject Subject) (executor.Place, error) {
	if _, err := j.Settings.ChooseExecutor(task.Executor); err != nil {
		return executor.Place{}, state.Refuse("task %s is checked in the executor %s, but %v", task.ID, task.Executor, err).
			WithHint("put [executors.%s] in deckent.toml right, then try it with 'git deckent doctor'", task.Executor)
	}
	self, err := os.Executable()
	return executor.Place{
		Name: task.Executor, Settings: j.Settings.Executors[task.Executor], Repo: j.Repo, Store: j.Store,
		Program: cmp.Or(j.Program, self), Home: subject.Home, Task: task,
		Warn: j.Shell.Warn,
		Progress: func(why string) {
			j.Shell.Emit(state.EventTool, state.EventParams{Name: "checks", Text: "waiting for a container: " + why})
		},
	}, err
}

// isFailure reports whether err is a failure of that kind.
func isFailure(err error, kind state.FailureKind) bool {
	failure := new(state.Failure)
	return errors.As(err, &failure) && failure.Kind == kind
}
