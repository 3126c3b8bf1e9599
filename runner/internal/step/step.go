// Package step runs the user's own shell commands for a task: set-up, checks and teardown.
package step

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/postcheckout"
	"github.com/git-deckent/git-deckent/internal/git/prepared"
	"github.com/git-deckent/git-deckent/runner/internal/awake"
	"github.com/git-deckent/git-deckent/runner/internal/journal"
	"github.com/git-deckent/git-deckent/runner/internal/launch"
	"github.com/git-deckent/git-deckent/runner/internal/redact"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox"
	"github.com/git-deckent/git-deckent/state"
)

// Shell runs commands as part of one run.
type Shell struct {
	Launcher *launch.Launcher
	Env      []string
	Emit     journal.Emit
	// Stdin, if set, is the input of the next command.
	Stdin io.Reader
	// Warn tells the user of what a command has changed outside its checkout.
	Warn func(string)

	repo *gitops.Repo
	task *state.Task
	home string
	// outputs is the folder for a failed command's whole output, or empty if that is not kept.
	outputs string
	// local is the launcher for this machine, if Launcher is for a container.
	local *launch.Launcher
}

// NewShell returns the shell for a run of the task.
func NewShell(repo *gitops.Repo, store *state.Store, task *state.Task, runID string, attempt int, resultFile string, emit journal.Emit) *Shell {
	task = withRepository(task, repo)
	return &Shell{
		Launcher: launch.New(Marker(runID)),
		Env:      append(Environ(task), "DECKENT_ATTEMPT="+strconv.Itoa(attempt), "DECKENT_RESULT_FILE="+resultFile),
		Emit:     emit,
		Warn:     func(text string) { emit(state.EventWarning, state.EventParams{Text: redact.Text(text)}) },
		repo:     repo,
		task:     task,
		home:     cmp.Or(task.Home, repo.MainDir),
		outputs:  store.Path("outputs"),
	}
}

// Quiet returns a shell that adds nothing to the run's log but warnings.
func (s *Shell) Quiet() *Shell {
	quiet := *s
	quiet.Emit = func(state.EventType, state.EventParams) {}
	return &quiet
}

// Outcome is how a command went.
type Outcome struct {
	// Ending is empty for a success, and otherwise says how the command ended.
	Ending string
	// Output is what it printed. If that lacks its middle, OutputFile has all of a failure's.
	Output, OutputFile string
	Took               time.Duration
}

// Run runs a command in dir, and logs its output under the purpose's name. The
// error is nil unless ctx ended, or the command needs a sandbox or a container that cannot be had.
func (s *Shell) Run(ctx context.Context, purpose launch.Purpose, dir, command string, limit time.Duration) (Outcome, error) {
	limited, cancel := awake.WithLimit(ctx, limit, fmt.Errorf("timed out after %s", limit), s.Launcher.IsCutOff)
	defer cancel()
	transcript := journal.NewTranscript(s.outputs)
	output := journal.NewStream(string(purpose), func(kind state.EventType, params state.EventParams) {
		transcript.Add(params.Text)
		s.Emit(kind, params)
	})
	started := time.Now()
	exit, err := s.Launcher.Run(limited, launch.Request{
		Purpose: purpose, Argv: s.argvOf(command), Dir: dir, Env: s.Env,
		Stdin: s.Stdin, Stdout: output, Stderr: output,
	})
	outcome := Outcome{Took: time.Since(started)}
	switch {
	case err != nil:
		outcome.Ending = err.Error()
	case !exit.OK():
		outcome.Ending = exit.String()
	}
	failed := outcome.Ending != "" && ctx.Err() == nil
	outcome.Output, outcome.OutputFile = transcript.End(output.Flush(), failed)
	if errors.Is(err, sandbox.ErrUnavailable) || s.isAboutContainer(err) {
		return outcome, err // that says nothing about the work
	}
	return outcome, context.Cause(ctx)
}

// Setup runs the set-up commands in dir. One that fails gives a [*state.Failure].
func (s *Shell) Setup(ctx context.Context, dir string, commands []string, limit time.Duration) error {
	if len(commands) == 0 {
		return nil
	}
	report := s.WatchGit(ctx, DuringSetup)
	defer report()
	for _, command := range commands {
		s.Emit(state.EventCommand, state.EventParams{Name: "setup", Command: command, Status: state.StepStarted})
		outcome, err := s.Run(ctx, launch.Setup, dir, command, limit)
		if err != nil {
			return err
		}
		if outcome.Ending != "" {
			message := fmt.Sprintf("the set-up command %q failed: %s", command, outcome.Ending)
			return &state.Failure{Kind: state.FailureSetup, Message: message, Output: outcome.Output}
		}
	}
	return nil
}

// SetupTask is [Shell.Setup] for a task's own checkout, whose post-checkout hook may have been
// waiting for it. What either changes there is put on record, so that it never counts as work.
func (s *Shell) SetupTask(ctx context.Context, task *state.Task, commands []string, limit time.Duration) error {
	if task.Here {
		return s.Setup(ctx, task.Dir(), commands, limit)
	}
	checkout, err := s.repo.CheckoutAt(task.Path)
	if err != nil {
		return fmt.Errorf("open the worktree for set-up: %w", err)
	}
	workBase := ""
	if task.Lineage.Saved.Snapshot != "" { // set-up runs again, as after a restore
		workBase = task.Lineage.Base
	}
	return prepared.During(ctx, checkout, workBase, func() error {
		if err := s.Setup(ctx, task.Path, commands, limit); err != nil {
			return err
		}
		if _, err := s.repo.CheckoutAt(task.Path); err != nil {
			return fmt.Errorf("open the worktree after set-up: %w", err)
		}
		return postcheckout.RunPostponed(s.WithHooks(ctx), checkout, task.Home)
	})
}

// AsFailure returns err as the failure that it is, or else as one of the given kind.
func AsFailure(err error, kind state.FailureKind) *state.Failure {
	if failure := new(state.Failure); errors.As(err, &failure) {
		return failure
	} else if err != nil {
		return &state.Failure{Kind: kind, Message: err.Error()}
	}
	return nil
}
