package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/executor"
	"github.com/git-deckent/git-deckent/runner/internal/launch"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// trialLimit leaves time to pull a large image.
const trialLimit = 5 * time.Minute

// TryExecutor makes a container as a task would, sends it the present commit, looks
// for the agent in it, and deletes it. It returns what it has found.
func (r *Runner) TryExecutor(ctx context.Context, settings *config.Config, name string) (string, error) {
	head, err := r.commitToTry(ctx, settings, name)
	if err != nil {
		return "", err
	}
	limited, cancel := context.WithTimeout(ctx, trialLimit)
	defer cancel()
	var pending atomic.Value
	place := executor.Place{
		Name: name, Settings: settings.Executors[name], Repo: r.Repo, Store: r.Store, Program: r.options.Program,
		Home: r.Home, Warn: r.noticeText,
		Progress: func(why string) {
			pending.Store(why)
			r.Notice(state.Say("the executor %s is waiting: %v", name, why))
		},
	}
	started := time.Now()
	container, err := executor.OpenCheck(limited, place, head, "")
	if why := pending.Load(); errors.Is(err, context.DeadlineExceeded) && why != nil {
		return "", state.Refuse("no container was ready after %s: %v", trialLimit, why)
	} else if err != nil {
		return "", err
	}
	took := time.Since(started).Round(100 * time.Millisecond)

	agent, err := tryAgent(limited, container, settings, place)
	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), passingLimit)
	defer cancel()
	err = errors.Join(err, container.Close(closing))
	return fmt.Sprintf("%s has git and %s, and a container was ready in %s", container.Image(), agent, took), err
}

// commitToTry refuses an executor that may not be used.
func (r *Runner) commitToTry(ctx context.Context, settings *config.Config, name string) (string, error) {
	if _, err := settings.ChooseExecutor(name); err != nil {
		return "", err
	}
	trust, err := settings.Trust(r.Home, r.Repo.CommonDir)
	if err != nil {
		return "", err
	}
	if !trust.Accepted {
		return "", state.Refuse("not tried, because you have not accepted the project's commands").WithHint("accept them with 'git deckent trust'")
	}
	home, err := r.HomeCheckout()
	if err != nil {
		return "", err
	}
	head, err := home.Resolve(ctx, "HEAD")
	if err == nil && head == "" {
		return "", state.Refuse("there is no commit yet for tasks to start from").WithHint("make one with 'git add -A && git commit'")
	}
	return head, err
}

// tryAgent returns the name of the agent that a task would get, once it has run in the container.
func tryAgent(ctx context.Context, container *executor.Container, settings *config.Config, place executor.Place) (string, error) {
	name, err := AgentFor(settings, "", place.Name)
	if err != nil {
		return "", err
	}
	program := settings.Agents[name]
	err = container.Require(ctx, program.Command[0])
	if err != nil || program.Protocol == "command" { // a command has no version flag
		return name, err
	}
	request := launch.Request{Purpose: launch.Version, Argv: []string{program.Command[0], "--version"}, Dir: executor.Dir, Stdout: io.Discard}
	exit, err := launch.New(step.Marker(state.NewRunID("doctor"))).In(container).Run(ctx, request)
	if err == nil && !exit.OK() {
		err = state.Refuse("'%s --version' ends with %s in the image %s", program.Command[0], exit, container.Image()).
			WithHint("install the agent in the image with all that it needs")
	}
	return name, err
}
