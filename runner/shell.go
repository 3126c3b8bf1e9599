package runner

import (
	"cmp"
	"context"
	"os"

	"golang.org/x/term"

	"github.com/git-deckent/git-deckent/runner/internal/executor"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/state"
)

// Confine replaces this process with a program that can write only to the given
// paths. It is the body of the process that a supervisor starts in place of a
// worker that is to be confined.
func Confine(writable, argv []string) error { return sandbox.Exec(writable, argv) }

// Shell runs the user's shell, or the given command, in a task's worktree on
// this process's terminal. While the task's worker has a container, it runs in there. It returns the exit status.
func (r *Runner) Shell(task *state.Task, command ...string) (int, error) {
	if task.Executor != "" && task.State.Active() || r.uncollected(task) {
		return r.shellInContainer(task, command)
	}
	return r.shellInWorktree(task, command)
}

func (r *Runner) shellInContainer(task *state.Task, command []string) (int, error) {
	terminal := term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd()))
	enter, err := executor.ShellCommand(context.Background(), r.Store, task.ID, command, terminal)
	if err != nil {
		return 0, err
	}
	if enter == nil {
		return 0, state.Refuse("the worker of task %s has no container now: it has yet to start, or the checks are running", task.ID).Because(state.ErrBusy).
			WithHint("see which with 'git deckent logs %s', and try again", task.ID)
	}
	exit, err := proc.Interactive(enter, task.Root, os.Environ())
	return exit.Code, err
}

func (r *Runner) shellInWorktree(task *state.Task, command []string) (int, error) {
	if _, err := r.Reviewer.Checkout(task); err != nil {
		return 0, err
	}
	if sandbox.Holds(r.Store, task) {
		r.Notice(state.Say("task %s ran unattended, and what you start here runs outside its sandbox", task.ID))
	}
	if len(command) == 0 {
		command = []string{cmp.Or(os.Getenv("SHELL"), os.Getenv("ComSpec"), "sh")}
	}
	exit, err := proc.Interactive(command, task.Dir(), step.Environ(task))
	return exit.Code, err
}
