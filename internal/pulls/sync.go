package pulls

import (
	"context"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// SyncOptions says how pull requests are read, and how their agents run.
type SyncOptions struct {
	Run runner.RunOptions
	// DryRun asks the forge, and neither fetches, records nor sends anything.
	DryRun bool
	// Interval is how long a watch waits between two rounds.
	Interval time.Duration
	// Show gets the reports of a round that say something new.
	Show func([]*Report) error
	// Follow returns once the tasks' runs have ended. Without it, [Sync] leaves them running.
	Follow func([]state.TaskID) error
}

// syncer reads pull requests, round after round.
type syncer struct {
	runner   *runner.Runner
	names    []string
	options  SyncOptions
	watching bool

	// publishers are kept, since each remembers the answers that it can ask for conditionally.
	publishers map[destination]*Publisher
	// reports has the last report on each branch.
	reports map[string]*Report
	// replied has the tasks that this command has sent feedback to.
	replied map[state.TaskID]bool
	// refusals has the last refused push of each branch.
	refusals map[string]refusedPush
	noticed  map[string]bool
	// newlyWaiting has a task of each pull request that has begun to wait for the user.
	newlyWaiting []*state.Task

	// running has the states of the tasks that were at work in the last round.
	running    map[state.TaskID]state.State
	maxWorkers int
	maxFixes   int
}

type destination struct{ target, remote string }

func newSyncer(r *runner.Runner, names []string, options SyncOptions) *syncer {
	return &syncer{
		runner: r, names: names, options: options, publishers: map[destination]*Publisher{}, reports: map[string]*Report{},
		replied: map[state.TaskID]bool{}, refusals: map[string]refusedPush{}, noticed: map[string]bool{},
	}
}

// CheckPermissions refuses what the agents of a sync could not be given. Those in an executor need no sandbox here.
func CheckPermissions(ctx context.Context, r *runner.Runner, names []string, options SyncOptions) error {
	permissions := options.Run.Permissions
	if !permissions.Unattended && !permissions.Sandbox {
		return r.CheckPermissions(permissions)
	}
	tasks, err := newSyncer(r, names, options).chooseTasks(ctx)
	if err != nil {
		return err
	}
	if len(tasks) == 0 || slices.ContainsFunc(tasks, func(task *state.Task) bool { return task.Executor == "" }) {
		return r.CheckPermissions(permissions)
	}
	return r.CheckPermissionsIn(tasks[0].Executor, permissions)
}

// Sync reads the pull requests of the named tasks and sprints, or all of them, and gives each
// task's agent its new feedback. It pushes nothing. One that cannot be read has a report that says so.
func Sync(ctx context.Context, r *runner.Runner, names []string, options SyncOptions) ([]*Report, error) {
	s := newSyncer(r, names, options)
	all := []*Report{}
	for {
		reports, err := s.round(ctx)
		if err != nil {
			return nil, err
		}
		var started []state.TaskID
		for _, report := range reports {
			for _, sent := range report.Sent {
				started = append(started, sent.Task)
			}
			if i := slices.IndexFunc(all, func(r *Report) bool { return r.Branch == report.Branch }); i >= 0 {
				all[i] = all[i].plus(report)
			} else {
				all = append(all, report)
			}
		}
		if len(started) == 0 || options.DryRun || options.Follow == nil {
			return all, nil
		}
		// The next round says what came of the runs, and starts those for which no worker was free.
		if err := options.Follow(started); err != nil {
			return all, err
		}
	}
}
