package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/state"
)

// gitAnswers is what git said of some tasks. It holds for each until that task moves on.
type gitAnswers struct {
	findings  map[string]finding // by Stamp
	conflicts []Conflict
	// alerts is nil until git has been asked.
	alerts []state.Alert
}

// Stamp changes when a task moves on, and not with each sign of life.
func Stamp(task *state.Task) string {
	tree := ""
	if task.Evidence != nil {
		tree = task.Evidence.Work.Tree
	}
	return fmt.Sprintln(task.ID, task.State, task.Verdict, len(task.Runs), tree, task.Published, stampOfPull(task.PullRequest))
}

// stampOfPull changes with each sync of a merged pull request, since the fetch may come after the news.
func stampOfPull(pull *state.PullRequest) string {
	if pull == nil {
		return ""
	}
	stamp := fmt.Sprintln(pull.State, pull.Commit, pull.CI, pull.Review, pull.Draft, pull.Waiting, len(pull.Unsent))
	if pull.State == state.PullMerged {
		stamp += pull.SyncedAt.String()
	}
	return stamp
}

func (c *Caller) askGit(ctx context.Context, tasks []*state.Task) *gitAnswers {
	r := c.runner()
	answers := &gitAnswers{findings: map[string]finding{}}
	for i, found := range c.examine(ctx, r.Views(ctx, tasks...)) {
		answers.findings[Stamp(tasks[i])] = found
	}
	answers.conflicts, answers.alerts = c.predictConflicts(ctx)
	return answers
}

// addTo joins the answers that still hold to records that may be newer.
func (a *gitAnswers) addTo(sprint *brain.Status, tasks []*state.Task) statusFindings {
	joined := statusFindings{sprint: sprint, conflicts: a.conflicts, conflictAlerts: a.alerts}
	for _, task := range tasks {
		found, known := a.findings[Stamp(task)]
		if known {
			view := *found.View
			view.Task = task
			found.View = &view
		} else {
			found.View = runner.Recorded(task)
		}
		joined.tasks = append(joined.tasks, found)
	}
	return joined
}

// Watcher says how [Watch] is to use git.
type Watcher struct {
	// StoreOnly leaves git out altogether.
	StoreOnly bool

	refreshes atomic.Int64
}

// Refresh asks git again, for changes that were made by hand.
func (w *Watcher) Refresh() { w.refreshes.Add(1) }

// question changes whenever git might give another answer.
func (w *Watcher) question(sprint *brain.Status, tasks []*state.Task) string {
	var question strings.Builder
	fmt.Fprintln(&question, w.refreshes.Load())
	for _, task := range tasks {
		question.WriteString(Stamp(task))
	}
	for _, alert := range sprint.Alerts { // the auditor sees running tasks collide
		if isConflict(alert) {
			question.WriteString(alert.Message)
		}
	}
	return question.String()
}

// Watch calls show after each change and at least twice a second, until either
// fails or ctx ends. What only git knows is added when git has answered, and git
// is asked only after a task has moved on.
func Watch(ctx context.Context, c *Caller, watcher *Watcher, show func(*Status) error) error {
	b, err := c.openBrain(ctx, readers)
	if err != nil {
		return err
	}
	var (
		asking  sync.WaitGroup
		busy    atomic.Bool
		asked   string
		answers atomic.Pointer[gitAnswers]
	)
	answers.Store(new(gitAnswers))
	ctx, cancel := context.WithCancel(ctx)
	defer asking.Wait()
	defer cancel()
	for {
		readAt := time.Now()
		sprint, tasks, err := c.readStatus(ctx, b)
		if err != nil {
			return err
		}
		question := watcher.question(sprint, tasks)
		if !watcher.StoreOnly && question != asked && !busy.Load() {
			busy.Store(true)
			asked = question
			asking.Go(func() {
				defer busy.Store(false)
				// What a running task has done would be out of date at once.
				finished := slices.DeleteFunc(slices.Clone(tasks), func(task *state.Task) bool { return task.State.Active() })
				answers.Store(c.askGit(ctx, finished))
				c.CatchUp(ctx) // a dashboard changes tasks while it watches
			})
		}
		if err := show(c.statusFrom(answers.Load().addTo(sprint, tasks))); err != nil {
			return err
		}
		if err := c.runner().Store.AwaitChange(ctx, readAt); err != nil {
			return err
		}
	}
}
