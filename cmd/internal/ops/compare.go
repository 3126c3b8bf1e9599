package ops

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/runner"
)

// Comparison is several tasks side by side.
type Comparison struct {
	// Ranking has the best first.
	Ranking []*Contender          `json:"ranking"`
	Files   []runner.ComparedFile `json:"files"`
	Next    []Step                `json:"next"`
}

// Contender is one task, with the evidence by which it is ranked.
type Contender struct {
	*runner.Contender
	Task *Task `json:"task"`
}

// Compare ranks tasks by their evidence. One name stands for that task and its rivals.
func Compare(ctx context.Context, c *Caller, names []string) (*Comparison, error) {
	r, ids, err := c.findAll(ctx, readers, names)
	if err != nil {
		return nil, err
	}
	compared, err := r.Compare(ctx, ids...)
	if err != nil {
		return nil, err
	}
	var views []*runner.View
	for _, contender := range compared.Ranking {
		views = append(views, contender.Task)
	}
	tasks := c.describe(c.examine(ctx, views))
	comparison := &Comparison{Files: compared.Files, Next: []Step{}}
	for i, contender := range compared.Ranking {
		comparison.Ranking = append(comparison.Ranking, &Contender{Contender: contender, Task: tasks[i]})
	}
	if counts := countsOf(tasks); counts.Landed == 0 && !slices.ContainsFunc(views, isActive) {
		comparison.Next = tasks[0].Next
	}
	return comparison, nil
}

func isActive(view *runner.View) bool { return view.State.Active() }
