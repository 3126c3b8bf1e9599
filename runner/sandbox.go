package runner

import (
	"context"

	"github.com/git-deckent/git-deckent/runner/internal/sandbox"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
	"github.com/git-deckent/git-deckent/worktree"
)

// CheckSandbox refuses unless this machine has a sandbox that holds, as an unattended run needs.
func (r *Runner) CheckSandbox() error { return sandbox.Probe(r.options.Program) }

// enclose puts the shell into the sandbox if the task's checkout has code that nobody watched being written.
func (r *Runner) enclose(shell *step.Shell, task *state.Task, settings *config.Config) {
	if sandbox.Holds(r.Store, task) {
		shell.Enclose(&sandbox.Sandbox{Program: r.options.Program, Repo: r.Repo, Store: r.Store, Task: task, Settings: settings})
	}
}

// withHooksOf returns a context in which git's hooks run in the sandbox, if that holds the task.
func (r *Runner) withHooksOf(ctx context.Context, task *state.Task) context.Context {
	if !sandbox.Holds(r.Store, task) {
		return ctx
	}
	// Settings that have not been accepted must not open the sandbox further.
	settings := config.Default()
	if loaded, err := config.Load(r.homeOf(task)); err == nil {
		if trust, err := loaded.Trust(r.homeOf(task), r.Repo.CommonDir); err == nil && trust.Accepted {
			settings = loaded
		}
	}
	return foregroundShell(r, task, settings).WithHooks(ctx)
}

// heldIf returns a stand-in for the task, for a checkout that may have other work too.
func heldIf(held bool, task *state.Task) *state.Task {
	standIn := *task
	standIn.Sandboxed = task.Sandboxed || held
	return &standIn
}

// createWorktree gives a task its worktree. One that starts from what the sandbox holds is held too.
func (r *Runner) createWorktree(ctx context.Context, task *state.Task, root string, start *worktree.Start, next state.State) (*state.Task, []state.Message, error) {
	inherits := sandbox.HoldsAny(r.Store, start.Inherited)
	if home, err := r.worktrees.Home(r.homeOf(task)); err == nil && !inherits && !task.Sandboxed {
		held, err := sandbox.HoldsCommit(ctx, r.Store, home, start.Head)
		if err == nil && held {
			r.Notice(state.Say("task %s starts from work that ran unattended and has not landed, so it is in the sandbox too", task.ID))
			err = r.checkConfinement(task.Executor, state.Permissions{Unattended: true})
		}
		if err == nil && held {
			task, err = r.Store.EditTask(task.ID, func(t *state.Task) { t.Sandboxed = true })
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return r.worktrees.Create(r.withHooksOf(ctx, heldIf(inherits, task)), task.ID, root, start, next)
}

var errUnattendedHere = state.Refuse("the sandbox cannot hold your own checkout, so a task there cannot run unattended").
	WithHint("leave out --here, or add --unattended=false")

// sandboxes reports whether a run of the task would be in the sandbox.
func (r *Runner) sandboxes(task *state.Task, options RunOptions) bool {
	return options.Unattended || sandbox.Holds(r.Store, task)
}

// checkEnclosure refuses a run that belongs in the sandbox, and cannot be given one.
func (r *Runner) checkEnclosure(task *state.Task, options RunOptions) error {
	if task.Here && task.Executor != "" {
		return executorHereError(task.Executor)
	}
	if !r.sandboxes(task, options) {
		return nil
	}
	if task.Here {
		return errUnattendedHere
	}
	return r.checkConfinement(task.Executor, state.Permissions{Unattended: true})
}

// EnterSandbox is the body of a sandbox's first process. It runs the command, and returns its exit status.
func EnterSandbox(local, command []string) (int, error) { return sandbox.Init(local, command) }

// TryEscapes is the body of the process that probes a sandbox. It returns what it has found.
func TryEscapes(decoys, service string) string { return sandbox.Escapes(decoys, service) }
