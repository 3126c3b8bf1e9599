package runner

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
	"github.com/git-deckent/git-deckent/runner/internal/supervisor"
)

// started is what a detached process answers when it has taken over.
const started = "started"

// Detach runs "git-deckent internal ARGS" in dir, as a process that outlives
// this one, and waits until that has taken over its work through [Detached].
func (r *Runner) Detach(dir, logPath string, args ...string) error {
	argv := append([]string{r.options.Program, "internal"}, args...)
	answer, err := proc.Detach(argv, dir, gitops.Environ(), logPath)
	if err != nil {
		return err
	}
	defer answer.Close()
	text, err := io.ReadAll(answer)
	switch {
	case err != nil || string(text) == started:
		return err
	case len(text) == 0:
		return fmt.Errorf("it ended at once; see %s", logPath)
	}
	return errors.New(string(text))
}

// Detached is the other end of [Runner.Detach]. It runs work, which calls
// takenOver once its records say that it is running; an error before then goes
// back to the process that is waiting.
func Detached(work func(takenOver func()) error) error {
	answered := false
	err := work(func() {
		answered = true
		proc.Acknowledge(started)
	})
	if err != nil && !answered {
		proc.Acknowledge(err.Error())
	}
	return err
}

// Supervise is the body of a run's supervisor process.
func (r *Runner) Supervise(ctx context.Context, runID string, takenOver func()) error {
	return supervisor.Supervise(ctx, r.Repo, r.Store, runID, takenOver)
}
