// Package project sets a repository up for git-deckent, and tells whether it is
// fit to be worked on.
package project

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// Check is one thing that the doctor looked at.
type Check struct {
	Name    string `json:"name"`
	Passed  bool   `json:"passed"`
	Message string `json:"message"`
	// Required is false for advice: work can go on without it.
	Required bool `json:"required"`
	// Hint says what to type about a failure.
	Hint string `json:"hint,omitempty"`
}

// newCheck makes a check that passes with the message, unless there is an error.
func newCheck(name string, required bool, message string, err error) Check {
	check := Check{Name: name, Passed: err == nil, Message: message, Required: required}
	if err != nil {
		check.Message = err.Error()
		check.Hint = "fix that, then run 'git deckent doctor' again"
	}
	var hinted interface{ Hint() string }
	if errors.As(err, &hinted) && hinted.Hint() != "" {
		check.Hint = hinted.Hint()
	}
	return check
}

// Preflight returns a [*state.Refusal] that names every required check that
// fails, or nil. It leaves the agent out, since each task may have its own.
func Preflight(ctx context.Context, r *runner.Runner) error {
	checks, _ := requiredChecks(ctx, r)
	if err := ctx.Err(); err != nil {
		return err
	}
	var problems, hints []string
	for _, check := range checks {
		if !check.Passed {
			problems = append(problems, strings.Join(strings.Fields(check.Message), " "))
			hints = append(hints, check.Hint)
		}
	}
	if len(problems) == 0 {
		return nil
	}
	return state.Refuse("the project is not ready: %s", strings.Join(problems, "; ")).WithHint("%s", strings.Join(hints, "; "))
}

// requiredChecks also returns the settings, which are nil if they are invalid.
func requiredChecks(ctx context.Context, r *runner.Runner) ([]Check, *config.Config) {
	settings, err := r.Settings()
	message := ""
	if err == nil {
		message = fmt.Sprintf("valid, in the mode %s", settings.Mode)
	}
	return []Check{
		checkGit(ctx),
		newCheck("repository", true, r.Home, hasCommit(ctx, r)),
		newCheck("configuration", true, message, err),
		newCheck("store", true, r.Store.Path(), writable(r.Store)),
	}, settings
}

func checkGit(ctx context.Context) Check {
	version, err := gitops.Version(ctx)
	var major, minor int
	_, _ = fmt.Sscanf(version, "%d.%d", &major, &minor)
	if err != nil {
		err = state.Refuse("%v", err).WithHint("install git 2.39 or newer")
	} else if major < 2 || major == 2 && minor < 39 {
		err = state.Refuse("git %s is too old", version).WithHint("install git 2.39 or newer")
	}
	return newCheck("git", true, version, err)
}

func hasCommit(ctx context.Context, r *runner.Runner) error {
	home, err := r.HomeCheckout()
	if err != nil {
		return err
	}
	head, err := home.Resolve(ctx, "HEAD")
	if err == nil && head == "" {
		return state.Refuse("there is no commit yet for tasks to start from").WithHint("make one with 'git add -A && git commit'")
	}
	return err
}

func writable(store *state.Store) error {
	var probe *os.File
	err := store.MakeDir()
	if err == nil {
		probe, err = os.CreateTemp(store.Path(), ".new-")
	}
	if err != nil {
		return state.Refuse("the store cannot be written: %v", err).
			WithHint("make %s writable, or set AGENTDECK_DATA_PATH to a folder that is", store.Path())
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}
