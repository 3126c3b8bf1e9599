package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/state"
)

// Snapshot is a repository's tasks and latest sprint at one moment.
type Snapshot struct {
	Status *brain.Status
	// Tasks are those that are not cleaned, in the sprint or not.
	Tasks []*runner.View
}

// Watcher reads the store as it changes. What only git knows is added when git
// has answered, and git is asked only after a task has moved on.
type Watcher struct {
	Runner *runner.Runner
	// StoreOnly leaves git out altogether.
	StoreOnly bool

	refreshes atomic.Int64
	findings  atomic.Pointer[findings]
}

// findings is what git said.
type findings struct {
	views     map[string]*runner.View // by stamp
	conflicts []state.Alert
}

// Refresh asks git again, for changes that were made by hand.
func (w *Watcher) Refresh() { w.refreshes.Add(1) }

// Run calls show after each change and at least twice a second, until either fails or ctx ends.
func (w *Watcher) Run(ctx context.Context, show func(Snapshot) error) error {
	var (
		asking sync.WaitGroup
		busy   atomic.Bool
		asked  string
	)
	ctx, cancel := context.WithCancel(ctx)
	defer asking.Wait()
	defer cancel()
	for {
		readAt := time.Now()
		status, tasks, err := w.read(ctx)
		if err != nil {
			return err
		}
		var stamps strings.Builder
		fmt.Fprintln(&stamps, w.refreshes.Load())
		for _, task := range tasks {
			stamps.WriteString(stamp(task))
		}
		for _, alert := range status.Alerts { // the auditor sees running tasks collide
			if isConflict(alert) {
				stamps.WriteString(alert.Message)
			}
		}
		if !w.StoreOnly && stamps.String() != asked && busy.CompareAndSwap(false, true) {
			asked = stamps.String()
			asking.Go(func() {
				defer busy.Store(false)
				w.findings.Store(w.askGit(ctx, tasks))
			})
		}
		if err := show(w.join(status, tasks)); err != nil {
			return err
		}
		if err := w.Runner.Store.AwaitChange(ctx, readAt); err != nil {
			return err
		}
	}
}

// stamp changes when a task moves on, and not with each sign of life.
func stamp(task *state.Task) string {
	tree := ""
	if task.Evidence != nil {
		tree = task.Evidence.Work.Tree
	}
	return fmt.Sprintln(task.ID, task.State, task.Verdict, len(task.Runs), tree)
}

func (w *Watcher) read(ctx context.Context) (*brain.Status, []*state.Task, error) {
	tasks, err := w.Runner.Store.LiveTasks()
	for i := 0; err == nil && i < len(tasks); i++ {
		if tasks[i].State.Active() {
			tasks[i], err = w.Runner.Task(ctx, tasks[i].ID) // its supervisor may have died
		}
	}
	if err != nil {
		return nil, nil, err
	}
	status, err := brain.New(w.Runner).Recorded(ctx)
	return status, tasks, err
}

func (w *Watcher) askGit(ctx context.Context, tasks []*state.Task) *findings {
	found := &findings{views: map[string]*runner.View{}}
	finished := slices.DeleteFunc(slices.Clone(tasks), func(t *state.Task) bool { return !t.State.Finished() })
	for i, view := range w.Runner.Views(ctx, finished...) {
		found.views[stamp(finished[i])] = view
	}
	if status, err := brain.New(w.Runner).Status(ctx); err == nil {
		found.conflicts = slices.DeleteFunc(status.Alerts, func(a state.Alert) bool { return !isConflict(a) })
	}
	return found
}

func isConflict(alert state.Alert) bool { return alert.Source == review.ConflictSource }

func (w *Watcher) join(status *brain.Status, tasks []*state.Task) Snapshot {
	snapshot := Snapshot{Status: status}
	found := w.findings.Load()
	if found == nil {
		found = &findings{}
	} else {
		status.Alerts = append(slices.DeleteFunc(slices.Clone(status.Alerts), isConflict), found.conflicts...)
	}
	for _, task := range tasks {
		view := *runner.Recorded(task)
		if known := found.views[stamp(task)]; known != nil {
			view = *known
			view.Task = task
		}
		snapshot.Tasks = append(snapshot.Tasks, &view)
	}
	return snapshot
}
