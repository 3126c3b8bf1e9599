package runner

import (
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/verdict"
	"github.com/git-deckent/git-deckent/state"
)

// View is a task as front ends show it: its record, and what git says of it now.
type View struct {
	*state.Task
	// Path is the folder in which the task works: its worktree, or the user's checkout.
	Path string `json:"path"`
	// Stale is true if the task was Edited, or is StaleOn a dependency.
	Stale bool `json:"stale"`
	// Edited is true if the work is no longer what the verdict is about.
	Edited bool `json:"edited,omitempty"`
	// StaleOn lists the dependencies that have changed since the task took their work.
	StaleOn []state.TaskID `json:"staleOn,omitempty"`
	Dirty   bool           `json:"dirty"`
	Landed  bool           `json:"landed"`
	Size    state.Size     `json:"size"`
	// Broken says why the worktree cannot be read, if it cannot.
	Broken string `json:"broken,omitempty"`

	// NoLineage keeps the record's bookkeeping out of the JSON.
	NoLineage *struct{} `json:"lineage,omitempty"`
}

// Recorded returns the view of a task that its record alone gives.
func Recorded(task *state.Task) *View {
	view := &View{Task: task, Path: task.Dir()}
	if task.Evidence != nil {
		view.Size = task.Evidence.Size
	}
	return view
}

// List returns the tasks that are not cleaned, or all of them.
func (r *Runner) List(ctx context.Context, all bool) ([]*View, error) {
	read := r.Store.LiveTasks
	if all {
		read = r.Store.AllTasks
	}
	tasks, err := read()
	if err != nil {
		return nil, err
	}
	return r.Views(ctx, tasks...), nil
}

// View looks at one task's worktree.
func (r *Runner) View(ctx context.Context, task *state.Task) *View { return r.Views(ctx, task)[0] }

// Views looks at the tasks' worktrees, side by side. One that cannot be read
// is shown as broken.
func (r *Runner) Views(ctx context.Context, tasks ...*state.Task) []*View {
	return (&viewer{runner: r}).views(ctx, tasks)
}

func (v *viewer) views(ctx context.Context, tasks []*state.Task) []*View {
	views := make([]*View, len(tasks))
	var all errgroup.Group
	all.SetLimit(2 * runtime.NumCPU())
	for i, task := range tasks {
		all.Go(func() error {
			views[i] = v.view(ctx, task)
			return nil
		})
	}
	_ = all.Wait()
	return views
}

// viewer looks at each worktree and target once, however many tasks depend on it.
type viewer struct {
	runner      *Runner
	looks, tips sync.Map
}

// once returns the answer for a key, which the first to ask works out.
func once[K comparable, V any](answers *sync.Map, key K, work func() (V, error)) (V, error) {
	answer, _ := answers.LoadOrStore(key, sync.OnceValues(work))
	return answer.(func() (V, error))()
}

func (v *viewer) look(ctx context.Context, task *state.Task) (*review.Look, error) {
	return once(&v.looks, task.ID, func() (*review.Look, error) { return v.runner.Reviewer.Look(ctx, task) })
}

func (v *viewer) landed(ctx context.Context, look *review.Look) (bool, error) {
	reviewer := v.runner.Reviewer
	target := look.Task.Target
	tips, err := once(&v.tips, target, func() ([]string, error) { return reviewer.TargetTips(ctx, target) })
	if err != nil {
		return false, err
	}
	return reviewer.LandedAt(ctx, look, tips)
}

func (v *viewer) view(ctx context.Context, task *state.Task) *View {
	task = v.runner.failedIfDied(task)
	view := Recorded(task)
	if task.Baseline == "" || task.State == state.CreatingWorktree || task.State == state.Cleaned && task.Lineage.Saved.Snapshot == "" {
		return view
	}
	look, err := v.look(ctx, task)
	if err == nil {
		view.Size, err = v.runner.Reviewer.Size(ctx, look)
	}
	if err == nil && view.Size.Files > 0 {
		view.Landed, err = v.landed(ctx, look)
	}
	if err != nil {
		view.Broken = err.Error()
		return view
	}

	view.Task = look.Task
	view.Dirty = look.Dirty()
	view.Edited = verdict.IsStale(task, look)
	for _, inherited := range task.Lineage.Inherited {
		dependency, err := v.runner.Store.Task(inherited.Task)
		if err != nil || view.Landed || task.State == state.Cleaned {
			continue
		}
		if now, err := v.look(ctx, dependency); err == nil && now.Tree != inherited.Tree {
			view.StaleOn = append(view.StaleOn, dependency.ID)
		}
	}
	view.Stale = view.Edited || len(view.StaleOn) > 0
	return view
}

// Review is a task with its work laid out.
type Review struct {
	Task *View `json:"task"`
	*review.Report
	Checks []state.CheckResult `json:"checks"`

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
	var viewing sync.WaitGroup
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
	return result, err
}

// MarkSeen notes that the user has read a review from [Runner.Review]. Whatever
// has changed since that was made stays unseen. A worker's reading does not count.
func (r *Runner) MarkSeen(ctx context.Context, read *Review) error {
	if byUser := r.OutsideRun("review") == nil; !byUser {
		return nil
	}
	return r.Reviewer.MarkSeen(ctx, read.look)
}
