package ops

import (
	"cmp"
	"context"
	"time"

	"github.com/git-deckent/git-deckent/internal/pulls"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

type (
	// SyncOptions says how pull requests are read, and how their agents run.
	SyncOptions = pulls.SyncOptions
	// PullReport says how a pull request stands, and what was done about it.
	PullReport = pulls.Report
	// Delivery is the feedback for one task.
	Delivery = pulls.Delivery
)

// A watch reads the forge once a minute, unless it is told otherwise.
const (
	DefaultWatchInterval = time.Minute
	LeastWatchInterval   = time.Second
)

// ErrWatchStopped ends a watch whose last report says why it cannot go on.
var ErrWatchStopped = pulls.ErrStopped

// SyncedPulls is what a sync has found and done.
type SyncedPulls struct {
	DryRun bool          `json:"dryRun"`
	Pulls  []*PullReport `json:"pulls"`
	// Tasks are those that were given feedback, as they stand now.
	Tasks []*Task `json:"tasks"`
}

// SyncPulls reads the pull requests of the named tasks and sprints, or all of them, and gives their agents the new feedback.
func SyncPulls(ctx context.Context, c *Caller, names []string, options SyncOptions) (*SyncedPulls, error) {
	r, err := c.openForSync(ctx, names, options)
	if err != nil {
		return nil, err
	}
	reports, err := pulls.Sync(ctx, r, names, options)
	if err != nil {
		return nil, err
	}
	var ids []state.TaskID
	for _, report := range reports {
		for _, sent := range report.Sent {
			ids = append(ids, sent.Task)
		}
	}
	synced := &SyncedPulls{DryRun: options.DryRun, Pulls: reports, Tasks: []*Task{}}
	if options.DryRun || len(ids) == 0 {
		return synced, nil
	}
	tasks, err := r.Store.Tasks(ids)
	if err != nil {
		return nil, err
	}
	synced.Tasks = c.look(ctx, tasks...)
	return synced, nil
}

// WatchPulls repeats [SyncPulls] until no pull request is open, and pushes the fixes that need no look from the user.
func WatchPulls(ctx context.Context, c *Caller, names []string, options SyncOptions) error {
	r, err := c.openForSync(ctx, names, options)
	if err != nil {
		return err
	}
	options.Interval = max(cmp.Or(options.Interval, DefaultWatchInterval), LeastWatchInterval)
	show := options.Show
	options.Show = func(reports []*PullReport) error {
		c.CatchUp(ctx)
		return show(reports)
	}
	return pulls.Watch(ctx, r, names, options)
}

// openForSync refuses at once what would otherwise fail only when the first feedback comes, perhaps at night.
func (c *Caller) openForSync(ctx context.Context, names []string, options SyncOptions) (*runner.Runner, error) {
	r, err := c.open(ctx, onlyTerminal)
	if err != nil {
		return nil, err
	}
	if err := r.OutsideRun("pr"); err != nil {
		return nil, err
	}
	if options.DryRun {
		return r, nil
	}
	if _, err := r.TrustedSettings(r.Home); err != nil {
		return nil, err
	}
	return r, pulls.CheckPermissions(ctx, r, names, options)
}
