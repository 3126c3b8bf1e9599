// Package worker is a worker's side of a task: claiming it, telling how it goes,
// locking files and reporting. None of it is required, since a run's supervisor
// writes heartbeats and judges the result by itself.
//
// While a task runs, its supervisor does the writing, so a [Worker] works inside
// a sandbox too. Tasks and locks are read from the [state.Store].
package worker

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/sandbox"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/runner/internal/supervisor"
	"github.com/git-deckent/git-deckent/state"
)

// LockTimeout is how long `git deckent worker lock --wait` waits for a file.
const LockTimeout = 30 * time.Second

// Worker acts for one task.
type Worker struct {
	Store *state.Store
	Task  state.TaskID
}

// Find returns the worker of the named task. Without a name the task is that of
// this process's run, else DECKENT_TASK_ID, else fallback. A run is refused any
// task but its own.
func Find(store *state.Store, name string, fallback state.TaskID) (*Worker, error) {
	_, own := step.OwnRun(store)
	inherited := os.Getenv("DECKENT_TASK_ID")
	if own == "" && os.Getenv(step.RunVariable) != "" {
		inherited = "" // it names a task of another repository
	}
	name = cmp.Or(name, string(own), inherited, string(fallback))
	if name == "" {
		return nil, state.Refuse("this is neither a run nor a task's worktree").WithHint("name the task with --task ID")
	}
	task, err := store.FindTask(name)
	if err != nil {
		return nil, err
	}
	return &Worker{Store: store, Task: task.ID}, checkOwn(store, task)
}

// InSandbox reports whether this process is in the sandbox of an unattended task. Git knows nothing of the store there.
func InSandbox() bool { return os.Getenv(sandbox.RepositoryVariable) != "" }

// FindInSandbox is [Find] for such a process.
func FindInSandbox(name string) (*Worker, error) {
	store, err := state.OpenStore(os.Getenv(sandbox.RepositoryVariable))
	if err != nil {
		return nil, err
	}
	return Find(store, name, "")
}

func checkOwn(store *state.Store, task *state.Task) error {
	switch runID, own := step.OwnRun(store); {
	case own == "":
		return nil
	case own != task.ID:
		return errOtherTask(own, task.ID)
	case runID != liveRun(task):
		return errEnded(task.ID)
	}
	return nil
}

func errOtherTask(own, other state.TaskID) error {
	return state.Refuse("this process belongs to a run of task %s, so it cannot act for task %s", own, other).
		WithHint("name task %s, or none", own)
}

// Heartbeat adds the status, action, file and count that are set to the task's
// heartbeat, and returns that as it was written.
func (w *Worker) Heartbeat(ctx context.Context, beat state.Heartbeat) (state.Heartbeat, error) {
	beat.Status = state.AgentStatus(asConstant(string(beat.Status)))
	answer, err := w.call(ctx, supervisor.Call{Heartbeat: &beat})
	return answer.Heartbeat, err
}

// asConstant reads "no-go" as "NO_GO".
func asConstant(typed string) string {
	return strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToUpper(strings.TrimSpace(typed)))
}

// Plan replaces the task's plan, and returns it as it was written.
func (w *Worker) Plan(ctx context.Context, plan state.TaskPlan) (state.TaskPlan, error) {
	answer, err := w.call(ctx, supervisor.Call{Plan: &plan})
	return answer.Plan, err
}

// Lock locks all of the files or none, by their paths from the top of the
// repository. If another task still holds one after wait, it fails with a
// [state.LockError]. Locking a file twice changes nothing.
func (w *Worker) Lock(ctx context.Context, wait time.Duration, files ...string) ([]state.LockInfo, error) {
	for deadline := time.Now().Add(wait); ; {
		answer, err := w.call(ctx, supervisor.Call{Lock: files})
		if !errors.As(err, new(*state.LockError)) || !time.Now().Before(deadline) {
			return answer.Locks, err
		}
		if err := pause(ctx, 100*time.Millisecond); err != nil {
			return nil, err
		}
	}
}

// Unlock releases the task's locks on the files, and says how many there were.
// It fails with a [state.LockError] if another task holds one.
func (w *Worker) Unlock(ctx context.Context, files ...string) (int, error) {
	answer, err := w.call(ctx, supervisor.Call{Unlock: files})
	return answer.Released, err
}

// UnlockAll releases all of the task's locks, and says how many there were.
func (w *Worker) UnlockAll(ctx context.Context) (int, error) {
	answer, err := w.call(ctx, supervisor.Call{UnlockAll: true})
	return answer.Released, err
}
