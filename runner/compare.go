package runner

import (
	"context"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/verdict"
	"github.com/git-deckent/git-deckent/state"
)

// Comparison is several tasks side by side.
type Comparison struct {
	// Ranking has the best first.
	Ranking []*Contender `json:"ranking"`
	// Files lists every file that one of them changed.
	Files []ComparedFile `json:"files"`
}

// Contender is one task, with the evidence by which it is ranked.
type Contender struct {
	// Rank counts from 1. Tasks that nothing tells apart share one.
	Rank int   `json:"rank"`
	Task *View `json:"task"`
	// Behind names what puts it after the one before: "work", "checks", "weakened",
	// "scope", "verdict", "code", "proof", "concerns", "size", "tests", "cost" or "time".
	Behind string `json:"behind,omitempty"`
	// SameAs is a task further up with the very same tree.
	SameAs       state.TaskID `json:"sameAs,omitempty"`
	ChecksPassed int          `json:"checksPassed"`
	ChecksFailed int          `json:"checksFailed"`
	OutOfScope   []string     `json:"outOfScope"`
	Usage        state.Usage  `json:"usage"`
	DurationMs   int64        `json:"durationMs"`
	// Code is the size by which it is ranked: that of its work without tests and lockfiles.
	Code state.Size `json:"code"`
	// Base and Tree are the two ends of its work, or empty if it cannot be read.
	Base string `json:"base"`
	Tree string `json:"tree"`

	summary verdict.Summary
	changes []gitops.FileChange
	files   map[string]objects.Entry // by path
}

// Compare ranks tasks by their evidence, and says how their work differs. One
// task stands for itself and its rivals, the cleaned ones included.
func (r *Runner) Compare(ctx context.Context, ids ...state.TaskID) (*Comparison, error) {
	tasks, err := r.tasksToCompare(ctx, ids)
	if err != nil {
		return nil, err
	}
	viewer := &viewer{runner: r}
	result := &Comparison{}
	for _, view := range viewer.views(ctx, tasks) {
		contender := newContender(view)
		if look, err := viewer.look(ctx, view.Task); err == nil {
			if err := r.measure(ctx, contender, look); err != nil {
				return nil, err
			}
			if err := viewer.summarize(ctx, contender); err != nil {
				return nil, err
			}
		}
		result.Ranking = append(result.Ranking, contender)
	}
	rank(result.Ranking)
	result.Files = compareFiles(result.Ranking)
	return result, context.Cause(ctx)
}

// Best returns the task that [Runner.Compare] would rank first among those that have
// passed, or nothing if none has. It goes by their verdicts, and takes no snapshot.
func (r *Runner) Best(ctx context.Context, views []*View) (state.TaskID, error) {
	viewer := &viewer{runner: r}
	var all []*Contender
	passed := false
	for _, view := range views {
		contender := newContender(view)
		all = append(all, contender)
		if verdictPenalty(contender) > 0 {
			continue
		}
		passed = true
		contender.Base = view.Evidence.Work.Base
		contender.Tree = view.Evidence.Work.Tree
		contender.OutOfScope = view.Evidence.OutOfScope
		if err := viewer.summarize(ctx, contender); err != nil {
			return "", err
		}
	}
	if !passed {
		return "", nil
	}
	rank(all)
	return all[0].Task.ID, nil
}

func (v *viewer) summarize(ctx context.Context, c *Contender) (err error) {
	work := state.Work{Task: c.Task.ID, Base: c.Base, Tree: c.Tree}
	c.summary, err = verdict.Summarize(ctx, v.runner.Reviewer, v.settingsOrDefault(c.Task.Task), work)
	c.Code = c.summary.Code
	return err
}

func (r *Runner) tasksToCompare(ctx context.Context, ids []state.TaskID) (tasks []*state.Task, err error) {
	for _, id := range ids {
		task, err := r.Task(ctx, id)
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, task)
	}
	if len(tasks) == 1 {
		all, err := r.Store.AllTasks()
		if err != nil {
			return nil, err
		}
		tasks = r.Reviewer.Rivals(tasks[0], all)
	}
	if len(tasks) < 2 {
		return nil, state.Refuse("there is no rival to compare with").
			WithHint("name two tasks or more, or start rivals with 'git deckent run --attempts 3 PROMPT'")
	}
	return tasks, nil
}

func newContender(view *View) *Contender {
	c := &Contender{Task: view, Usage: view.Usage(), OutOfScope: []string{}}
	for _, run := range view.Runs {
		if !run.EndedAt.IsZero() {
			c.DurationMs += run.EndedAt.Sub(run.StartedAt).Milliseconds()
		}
	}
	if view.Evidence == nil {
		return c
	}
	for _, check := range view.Evidence.Checks {
		if check.Passed {
			c.ChecksPassed++
		} else {
			c.ChecksFailed++
		}
	}
	return c
}

func (r *Runner) measure(ctx context.Context, c *Contender, look *review.Look) (err error) {
	c.changes, err = r.Repo.Diff(ctx, look.Base, look.Tree)
	if err != nil {
		return err
	}
	c.Base = look.Base
	c.Tree = look.Tree
	c.OutOfScope = state.OrEmpty(review.OutOfScope(c.changes, c.Task.Scope))
	c.files, err = objects.Store{CommonDir: r.Repo.CommonDir}.Files(ctx, look.Tree)
	return err
}
