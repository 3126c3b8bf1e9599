package ops

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner/worker"
	"github.com/git-deckent/git-deckent/state"
)

// findWorker takes no name for the task of this process's run, or else the one in whose worktree it is.
func (c *Caller) findWorker(ctx context.Context, name string) (*worker.Worker, error) {
	if worker.InContainer() {
		return nil, state.Refuse("a worker in a container can only give its result, since the tasks' records are on another machine").
			WithHint("go on without this command, and end with 'git deckent worker result'")
	}
	if worker.InSandbox() {
		if err := onlyTerminal.check(c.role); err != nil {
			return nil, err
		}
		return worker.FindInSandbox(name)
	}
	r, err := c.open(ctx, onlyTerminal)
	if err != nil {
		return nil, err
	}
	return worker.Find(r.Store, name, r.Within)
}

// ClaimTask gives a task that waits, and has no worker, to the named one.
func ClaimTask(ctx context.Context, c *Caller, name, workerName string) (*state.Task, error) {
	r, ids, err := c.findAll(ctx, onlyTerminal, []string{name})
	if err != nil {
		return nil, err
	}
	return worker.Claim(r.Store, ids[0], workerName)
}

// RecordHeartbeat notes what a worker is doing, and returns that as it was written.
func RecordHeartbeat(ctx context.Context, c *Caller, name string, beat state.Heartbeat) (state.TaskID, state.Heartbeat, error) {
	w, err := c.findWorker(ctx, name)
	if err != nil {
		return "", beat, err
	}
	beat, err = w.Heartbeat(ctx, beat)
	return w.Task, beat, err
}

// RecordPlan notes how a worker means to do its task, and returns that as it was written.
func RecordPlan(ctx context.Context, c *Caller, name string, plan state.TaskPlan) (state.TaskID, state.TaskPlan, error) {
	w, err := c.findWorker(ctx, name)
	if err != nil {
		return "", plan, err
	}
	plan, err = w.Plan(ctx, plan)
	return w.Task, plan, err
}

// RecordResult notes a worker's own assessment, and returns that as it was written.
func RecordResult(ctx context.Context, c *Caller, name string, report state.Report) (state.TaskID, state.Report, error) {
	if worker.InContainer() {
		if err := onlyTerminal.check(c.role); err != nil {
			return "", report, err
		}
		return worker.ResultInContainer(name, report)
	}
	w, err := c.findWorker(ctx, name)
	if err != nil {
		return "", report, err
	}
	report, err = w.Result(ctx, report)
	return w.Task, report, err
}

// LockFiles locks all of the files for a task, or none. If another task holds
// one and waiting is set, it calls that, and then waits a while for the lock.
func LockFiles(ctx context.Context, c *Caller, name string, files []string, waiting func(held state.LockInfo)) ([]state.LockInfo, error) {
	w, err := c.findWorker(ctx, name)
	if err != nil {
		return nil, err
	}
	files = c.pathsFromTop(ctx, files)
	locks, err := w.Lock(ctx, 0, files...)
	if locked, ok := errors.AsType[*state.LockError](err); ok && waiting != nil {
		waiting(locked.Holder)
		return w.Lock(ctx, worker.LockTimeout, files...)
	}
	return locks, err
}

// UnlockFiles releases a task's locks on the files, or with none named, all of them. It returns their number.
func UnlockFiles(ctx context.Context, c *Caller, name string, files []string) (int, error) {
	w, err := c.findWorker(ctx, name)
	if err != nil {
		return 0, err
	}
	if len(files) == 0 {
		return w.UnlockAll(ctx)
	}
	return w.Unlock(ctx, c.pathsFromTop(ctx, files)...)
}

// pathsFromTop reads paths as git does, from the current folder, and returns them from the top of the checkout.
func (c *Caller) pathsFromTop(ctx context.Context, files []string) []string {
	repo, openErr := c.workersRepo(ctx)
	here, err := os.Getwd()
	if err != nil || openErr != nil || repo.Current == nil {
		return files
	}
	resolved, _ := filepath.EvalSymlinks(here)
	paths := slices.Clone(files)
	for i, file := range files {
		// $PWD may reach the checkout by way of a link.
		file = strings.TrimPrefix(file, here+string(filepath.Separator))
		if !filepath.IsAbs(file) {
			file = filepath.Join(resolved, file)
		}
		if path, err := filepath.Rel(repo.Current.Dir, file); err == nil {
			paths[i] = path
		}
	}
	return paths
}

// workersRepo is the repository as git sees it. In the sandbox no runner is open.
func (c *Caller) workersRepo(ctx context.Context) (*gitops.Repo, error) {
	if worker.InSandbox() {
		return gitops.Open(ctx, "")
	}
	return c.runner().Repo, nil
}
