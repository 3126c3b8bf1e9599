// Package planner turns a free-form goal into tasks with the help of a model.
// It writes the question and checks the answer; the caller reaches the model.
package planner

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/git-deckent/git-deckent/state"
)

const (
	maxTasks    = 100
	maxPath     = 1024
	maxProblems = 200 // that are sent back to the model
)

// ErrTooLong reports directives that a model cannot be given whole.
var ErrTooLong = errors.New("too long to plan")

// Input is what the model is told, and what its answer is held to.
type Input struct {
	ProjectName, Directives                            string
	Memory, Retro, Debt, Patterns, Decisions, Analysis string

	MaxWorkers int
	// DefaultModel is given to a task that names no model.
	DefaultModel string
	HaikuAllowed bool
	// Agents are the programs that a task may choose from. A model has no say
	// in which checks judge its tasks.
	Agents []string
}

// Result is a valid plan.
type Result struct {
	// Briefs are in the answer's order. A dependency on the nth is
	// state.NewTaskID(0, n), and n may be that of a later brief.
	Briefs    []state.Brief
	Reasoning string
	// ContextLines is how many lines of the project's texts the model was given.
	ContextLines int
}

// Error holds everything that is wrong with an answer.
type Error struct {
	Problems []string
}

func (e *Error) Error() string {
	return "the model's plan is not usable: " + strings.Join(e.Problems, "; ")
}

// Plan asks for a plan. If the answer is wrong it asks once more, saying why.
// Each question stands alone, so ask needs no memory. An error from ask ends
// the planning; a second wrong answer is an [*Error].
func Plan(ctx context.Context, input Input, ask func(ctx context.Context, prompt string) (string, error)) (*Result, error) {
	if len(input.Directives) > directivesLimit { // cut short, they would be planned as if that were all
		return nil, state.Refuse("the directives are larger than %d KiB, which is the most that a model plans", directivesLimit>>10).
			Because(ErrTooLong).WithHint("move long material to files and name them, or write the tasks out and use --mode structured")
	}
	question := Prompt(input)
	for first := true; ; first = false {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		answer, err := ask(ctx, question)
		if err != nil {
			return nil, fmt.Errorf("ask for a plan: %w", err)
		}
		result, err := Parse(answer, input)
		var wrong *Error
		if !first || !errors.As(err, &wrong) {
			return result, err
		}
		question += correction(answer, wrong.Problems)
	}
}
