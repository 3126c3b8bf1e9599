package runner

import (
	"cmp"
	"context"
	"sync"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/verdict"
	"github.com/git-deckent/git-deckent/state"
)

// Review is a task with its work laid out.
type Review struct {
	Task *View `json:"task"`
	*review.Report
	Checks []state.CheckResult `json:"checks"`
	// Concerns are about all of the work, wherever the diff is measured from.
	Concerns []state.Concern `json:"concerns"`
	// ReadFirst lists the judging files without whose changes the work does not pass.
	ReadFirst []string `json:"readFirst,omitempty"`

	look *review.Look
}

// ReviewOptions says from where a review measures. The default is the task's base.
type ReviewOptions struct {
	// FromBaseline includes whatever the task has taken in since it began.
	FromBaseline bool
	// SinceLast leaves out what was there at the last [Runner.MarkSeen].
	SinceLast bool
	// Ends, if set, is called with the two ends of the diff as soon as they are known,
	// so that the patch can be made while the rest is worked out.
	Ends func(base, tree string)
}

// Review shows a task's work: all of it, and nothing else.
func (r *Runner) Review(ctx context.Context, task *state.Task, options ReviewOptions) (*Review, error) {
	viewer := &viewer{runner: r}
	look, err := viewer.look(ctx, task)
	if err != nil {
		return nil, err
	}

	result := &Review{Checks: []state.CheckResult{}, look: look}
	if task.Evidence != nil {
		result.Checks = task.Evidence.Checks
	}
	if task.Evidence.NeedsItsTestEdits() && !verdict.IsEdited(task, look) {
		result.ReadFirst = task.Evidence.TestEdits.Paths
	}
	var viewing sync.WaitGroup
	var concernsErr error
	viewing.Go(func() {
		result.Concerns, concernsErr = verdict.Concerns(ctx, r.Reviewer, viewer.settingsOrDefault(task), look)
	})
	viewing.Go(func() { result.Task = viewer.view(ctx, task) })
	announceEnds := options.Ends
	if announceEnds == nil {
		announceEnds = func(_, _ string) {}
	}
	from := look.Base
	if options.FromBaseline {
		from = task.Baseline
	}
	if options.SinceLast {
		result.Report, err = r.Reviewer.SinceSeen(ctx, look)
		if err == nil {
			announceEnds(result.Base, look.Tree)
		}
	} else {
		announceEnds(from, look.Tree)
		result.Report, err = r.Reviewer.Report(ctx, look, from)
	}
	viewing.Wait()
	return result, cmp.Or(err, concernsErr)
}

// MarkSeen notes that the user has read a review from [Runner.Review]. Whatever
// has changed since that was made stays unseen. A worker's reading does not count.
func (r *Runner) MarkSeen(ctx context.Context, read *Review) error {
	if byUser := r.OutsideRun("review") == nil; !byUser {
		return nil
	}
	return r.Reviewer.MarkSeen(ctx, read.look)
}
