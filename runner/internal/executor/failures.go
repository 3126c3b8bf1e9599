package executor

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/runner/internal/message"
	"github.com/git-deckent/git-deckent/state"
)

// unusable is the failure of an executor that gives no container fit to work in.
func unusable(executor, cause, hint string) *state.Failure {
	if hint == "" {
		hint = "try it with 'git deckent doctor'"
	}
	return &state.Failure{Kind: state.FailureExecutor, Message: fmt.Sprintf("the executor %s cannot be used: %s; %s", executor, cause, hint)}
}

// lost is the failure of a container that is gone, or in which nothing can go on.
func lost(why string) *state.Failure {
	return &state.Failure{Kind: state.FailureLost, Message: "the container was lost: " + why}
}

// asFailure returns why a container could not be opened, as a [*state.Failure] unless ctx has ended.
func asFailure(ctx context.Context, executor string, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if failure, isFailure := errors.AsType[*state.Failure](err); isFailure {
		return failure
	}
	problem, isProblem := errors.AsType[*engine.Problem](err)
	switch {
	case !isProblem:
		return unusable(executor, err.Error(), "")
	case problem.Cause == engine.TakenAway:
		return lost(problem.Message)
	}
	return unusable(executor, problem.Message, problem.Hint)
}

func lacksProgram(image, program string) *engine.Problem {
	return &engine.Problem{
		Cause:   engine.NoProgram,
		Message: fmt.Sprintf("the image %s has no program %s", image, program),
		Hint:    "add it to the image, or choose an image that has it",
	}
}

// lastWords keeps the end of what a program writes to stderr, for an error message.
type lastWords struct {
	mu   sync.Mutex
	text []byte
}

func (l *lastWords) Write(p []byte) (int, error) {
	const most = 600
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text = append(l.text, p[max(0, len(p)-most):]...)
	l.text = l.text[max(0, len(l.text)-most):]
	return len(p), nil
}

// String returns the words on one line, without anything that a terminal would obey.
func (l *lastWords) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	plain := message.Plain(strings.ToValidUTF8(string(l.text), "?"))
	return strings.Join(strings.Fields(plain), " ")
}
