package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/supervisor"
	"github.com/git-deckent/git-deckent/runner/prompt"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
	"github.com/git-deckent/git-deckent/worktree"
)

// ErrBlocked reports a task that cannot start because of its dependencies.
var ErrBlocked = errors.New("blocked")

// MaxPrompt is the size in bytes of the longest prompt or reply.
const MaxPrompt = 1 << 20

// CheckPrompt refuses a text that is longer than [MaxPrompt].
func CheckPrompt(text string) error {
	if len(text) > MaxPrompt {
		return state.Refuse("the text is longer than %d MiB", MaxPrompt>>20).WithHint("put the bulk in a file, and name that file in the text")
	}
	return nil
}

// RunOptions says how one run is to go.
type RunOptions struct {
	// Timeout replaces the configured task_timeout.
	Timeout time.Duration
	state.Permissions
	// Attended overrides the setting unattended.
	Attended bool
	// Patient is for a caller that waits out a lack of quota or network. The
	// task is then left PAUSED by one, not FAILED.
	Patient bool
	// WithChanges is for [Runner.Spawn], and is as in [Origin]. It refuses a task whose starting point is already fixed.
	WithChanges bool
	// Settings, if set, is used as it is and counts as accepted. Otherwise the
	// configuration is read from the task's home.
	Settings *config.Config
}

// Run makes a task and starts its worker under a supervisor that outlives this
// process. It returns once the task is RUNNING.
func (r *Runner) Run(ctx context.Context, brief state.Brief, origin Origin, options RunOptions) (*state.Task, error) {
	if err := r.completeOptions(&options, r.Home); err != nil {
		return nil, err
	}
	brief, err := assign(options.Settings, brief)
	if err != nil {
		return nil, err
	}
	if origin.Here && brief.Executor != "" {
		return nil, executorHereError(brief.Executor)
	}
	if err := r.checkConfinement(brief.Executor, options.Permissions); err != nil {
		return nil, err
	}
	if origin.Here && options.Unattended {
		return nil, errUnattendedHere
	} else if origin.Here {
		return r.runHere(ctx, brief, origin, options)
	}
	task, err := r.create(ctx, options.Settings, brief, origin, state.Todo, nil)
	if err != nil {
		return nil, err
	}
	return r.startFirstRun(task, options)
}

// assign fills in a brief's executor, agent and model, and refuses a brief that cannot run.
func assign(settings *config.Config, brief state.Brief) (state.Brief, error) {
	executor, err := settings.ChooseExecutor(brief.Executor)
	if err != nil {
		return brief, err
	}
	brief.Executor = executor
	name, _, err := workerOf(settings, brief)
	if len(brief.Command) == 0 {
		brief.Agent = name
		brief.Model = cmp.Or(brief.Model, settings.Active().DefaultModel)
	}
	return brief, cmp.Or(CheckPrompt(brief.Description), err)
}

// Spawn starts the worker of a task that is waiting, and makes its worktree if
// it has none. Like [Runner.Run], it returns once the task is RUNNING.
func (r *Runner) Spawn(ctx context.Context, id state.TaskID, options RunOptions) (*state.Task, error) {
	task, err := r.withTask(ctx, id, func(task *state.Task) (*state.Task, error) {
		if task.State == state.Draft {
			return nil, state.Refuse("task %s is a draft", id).WithHint("confirm the plan with 'git deckent plan --confirm'")
		}
		if task.State != state.Todo && task.State != state.Paused {
			return nil, state.Refuse("task %s is %s, and only a TODO or PAUSED task can be spawned", id, task.State).
				WithHint("see where the tasks stand with 'git deckent list'")
		}
		if options.WithChanges && !task.Here && (task.Path != "" || task.Onto != "") {
			return nil, state.Refuse("task %s already has its starting point, so it cannot take your uncommitted changes", id).
				WithHint("start it without them, or make a new task")
		}
		if err := r.completeOptions(&options, r.homeOf(task)); err != nil {
			return nil, err
		}
		if err := r.checkConfinement(task.Executor, options.Permissions); err != nil {
			return nil, err
		}
		if _, _, err := workerOf(options.Settings, task.Brief); err != nil || task.Path != "" {
			return task, err
		}
		if task.Here {
			return r.setBaselineHere(ctx, task, options.Settings)
		}
		if options.Attended && task.Sandboxed { // a retry, which has no code of its own yet
			released, err := r.Store.EditTask(id, func(t *state.Task) { t.Sandboxed = false })
			if err != nil {
				return nil, err
			}
			task = released
		}
		return r.giveWorktree(ctx, task, options)
	})
	if err != nil {
		return nil, err
	}
	if len(task.Runs) > 0 {
		return r.Continue(ctx, id, options)
	}
	return r.startFirstRun(task, options)
}

// giveWorktree makes the worktree of a planned task, on top of the judged work
// of its dependencies.
func (r *Runner) giveWorktree(ctx context.Context, task *state.Task, options RunOptions) (_ *state.Task, err error) {
	settings := options.Settings
	var works []state.Work
	if task.RetryOf == "" || task.Onto == "" { // an earlier try's baseline has them already
		works, err = r.dependencyWork(task)
		if err != nil {
			return nil, err
		}
	}
	start := &worktree.Start{Target: task.Target, Baseline: task.Onto, Inherited: task.Lineage.Inherited}
	if task.Onto == "" {
		var warn func()
		start, warn, err = r.Resolve(ctx, settings, Origin{Target: task.Target, WithChanges: options.WithChanges})
		if err != nil {
			return nil, err
		}
		defer warn()
	}
	err = r.worktrees.Stack(ctx, start, works, false)
	if conflict := new(review.ConflictError); errors.As(err, &conflict) {
		return nil, r.block(task, slices.Concat(task.Dependencies, task.StackedOn), "its dependencies cannot be combined: "+conflict.Error())
	} else if err != nil {
		return nil, err
	}

	root := task.Root
	if root == "" {
		root, err = r.worktrees.Root(settings, r.homeOf(task))
		if err != nil {
			return nil, err
		}
	}
	if err := r.worktrees.CheckFree(ctx, task.ID, root); err != nil {
		return nil, err
	}
	if err := r.shareSubmodules(ctx, r.homeOf(task), start.Head, start.Inherited); err != nil {
		return nil, err
	}
	task, notices, err := r.createWorktree(ctx, task, root, start, state.Todo)
	r.Notice(notices...)
	return task, err
}

func (r *Runner) dependencyWork(task *state.Task) ([]state.Work, error) {
	earlier, err := r.Store.Tasks(slices.Concat(task.Dependencies, task.StackedOn))
	if err != nil {
		return nil, err
	}
	var works []state.Work
	var blockers []state.TaskID
	for _, other := range earlier {
		if other.Passed() {
			works = append(works, other.PassedWork())
		} else if slices.Contains(task.Dependencies, other.ID) {
			blockers = append(blockers, other.ID)
		}
	}
	if len(blockers) > 0 {
		return nil, r.block(task, blockers, fmt.Sprintf("it depends on %s, which has not passed", blockers[0]))
	}
	return works, nil
}

func (r *Runner) block(task *state.Task, by []state.TaskID, why string) error {
	if _, err := r.Store.EditTask(task.ID, func(t *state.Task) {
		t.BlockedBy = slices.Clone(by)
		t.Problem = why
	}); err != nil {
		return err
	}
	return state.Refuse("task %s is blocked: %s", task.ID, why).Because(ErrBlocked).
		WithHint("see why with 'git deckent review %s'", by[0])
}

// startFirstRun starts a task on its brief.
func (r *Runner) startFirstRun(task *state.Task, options RunOptions) (*state.Task, error) {
	background, err := r.promptContext(task)
	if err != nil {
		return nil, err
	}
	return r.startSupervisor(task, options, &state.Job{Attempt: 1, Told: true, Prompt: prompt.Worker(task, background)})
}

// startSupervisor completes the job, and hands it to a new supervisor.
func (r *Runner) startSupervisor(task *state.Task, options RunOptions, job *state.Job) (_ *state.Task, err error) {
	if err := r.checkEnclosure(task, options); err != nil {
		return nil, err
	}
	settings := options.Settings
	job.Agent, job.Program, err = workerOf(settings, task.Brief)
	if err != nil {
		return nil, err
	}
	job.RunID = cmp.Or(job.RunID, state.NewRunID(task.ID))
	job.TaskID = task.ID
	job.From = task.State
	job.RunsBefore = len(task.Runs)
	job.Model = cmp.Or(job.Model, task.Model)
	job.Settings = settings
	job.Permissions = options.Permissions
	job.Patient = options.Patient
	job.Timeout = cmp.Or(options.Timeout, time.Duration(settings.TaskTimeout))
	r.closePrompt(task, job)
	if err := r.Store.WriteJob(job); err != nil {
		return nil, err
	}
	if err := r.Detach(r.homeOf(task), supervisor.LogFile(r.Store, job.RunID), "supervise", job.RunID); err != nil {
		return nil, fmt.Errorf("start the supervisor of task %s: %w", task.ID, err)
	}
	return r.Store.Task(task.ID)
}
