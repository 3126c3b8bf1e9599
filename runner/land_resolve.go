package runner

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/runner/internal/executor"
	"github.com/git-deckent/git-deckent/runner/internal/land"
	"github.com/git-deckent/git-deckent/runner/internal/verdict"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// Resolved is what came of resolving a landing's clashes.
type Resolved struct {
	// Resolutions are those that have passed, and that the user has yet to see.
	Resolutions []UnseenResolution `json:"resolutions"`
	Unresolved  []Unresolved       `json:"unresolved"`
	// Next is the command that lands the tasks, less those that are unresolved. It is empty if that leaves none.
	Next string `json:"next,omitempty"`
}

// ResolveRequest is a landing whose clashes are to be resolved.
type ResolveRequest struct {
	// Names, Except and Land are as for [Runner.LandExcept].
	Names, Except []string
	Land          LandOptions
	Run           RunOptions
	// Follow is called for each run that has been started, and is to return when the run has ended.
	Follow func(*state.Task) error
}

// ResolveToLand is [Runner.ResolveClashes] for the tasks that [Runner.LandExcept] would land, and lands nothing.
func (r *Runner) ResolveToLand(ctx context.Context, request ResolveRequest) (*Resolved, error) {
	options := request.Run
	release, err := r.lockLanding(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	running, err := r.undoLeftResolutions(ctx)
	if err != nil {
		return nil, err
	}
	tasks, err := r.tasksToLand(ctx, request.Names, request.Except, &Landing{})
	if err != nil {
		return nil, err
	}
	var ids []state.TaskID
	for _, task := range tasks {
		if slices.Contains(running, task.ID) {
			return nil, state.Refuse("task %s belongs to %s, which is still running", task.ID, task.SprintID).Because(state.ErrBusy).
				WithHint("follow it to its end with 'git deckent start --resume'")
		}
		ids = append(ids, task.ID)
	}
	if err := r.completeOptions(&options, r.homeOf(tasks[0])); err != nil {
		return nil, err
	}

	for _, name := range executor.NamesOf(tasks) {
		if err := r.checkConfinement(name, options.Permissions); err != nil {
			return nil, err
		}
	}

	for _, id := range ids {
		if err := r.judgeIfEdited(ctx, id, options.Settings); err != nil {
			return nil, err
		}
	}

	unresolved, err := r.ResolveClashes(ctx, ids, Resolver{
		Settings: options.Settings,
		MayRun:   func(*state.Task) bool { return true }, // the user has asked for these runs
		Work: func(ctx context.Context, clash state.Clash) error {
			r.Notice(state.Say("resolving: %v", clash.Why))
			return r.fixUntilResolved(ctx, clash.Task, options, request.Follow)
		},
	})
	if err != nil {
		return nil, err
	}
	unseen, err := r.unseenResolutions(ctx, ids)
	return &Resolved{Resolutions: state.OrEmpty(unseen), Unresolved: state.OrEmpty(unresolved), Next: request.landingWithout(tasks, unresolved)}, err
}

func (request ResolveRequest) landingWithout(tasks []*state.Task, unresolved []Unresolved) string {
	landing := request.Land.request()
	landing.Names = request.Names
	landing.Except = slices.Clone(request.Except)
	var problems []land.Problem
	for _, clash := range unresolved {
		problems = append(problems, land.Problem{Task: clash.Task})
		landing.Except = append(landing.Except, string(clash.Task))
	}
	if len(land.Rest(tasks, problems)) == 0 {
		return ""
	}
	return landing.AsTyped()
}

// judgeIfEdited gives a task the verdict that it is to get back if a resolution fails.
func (r *Runner) judgeIfEdited(ctx context.Context, id state.TaskID, settings *config.Config) error {
	_, err := r.withTask(ctx, id, func(task *state.Task) (*state.Task, error) {
		look, err := land.LookIfMovable(ctx, r.Reviewer, task)
		if err != nil || !verdict.IsEdited(task, look) {
			return task, err
		}
		r.Notice(state.Say("%v, so it is judged again", *whyOutdated(look, settings)))
		return r.judgeAgain(ctx, look, foregroundJudge(r, task, settings))
	})
	return err
}

// fixUntilResolved gives a task as many runs as max_fix_retries allows, and at least one.
func (r *Runner) fixUntilResolved(ctx context.Context, id state.TaskID, options RunOptions, follow func(*state.Task) error) error {
	lastTree := ""
	for range max(options.Settings.MaxFixRetries, 1) {
		task, err := r.Fix(ctx, id, "", options)
		if err == nil {
			err = follow(task)
		}
		if err == nil {
			task, err = r.Task(ctx, id)
		}
		if err != nil {
			return err
		}
		last := task.LastRun()
		if task.Verdict != state.VerdictNoGo || last.Tree == lastTree || last.CutShort() {
			break
		}
		lastTree = last.Tree
	}
	return nil
}

// undoLeftResolutions undoes the failed resolutions that a killed process has left.
// It spares the tasks of a running sprint, which sees to its own, and returns them.
func (r *Runner) undoLeftResolutions(ctx context.Context) (running []state.TaskID, err error) {
	sprint, err := r.Store.LatestSprint()
	if err != nil {
		return nil, err
	}
	if sprint != nil && r.Store.Held(state.SprintLock) {
		running = sprint.TaskIDs
	}
	tasks, err := r.Store.LiveTasks()
	for _, task := range tasks {
		if err == nil && task.Lineage.OpenResolution() != nil && !slices.Contains(running, task.ID) {
			_, err = r.UndoFailedResolution(ctx, task.ID)
		}
	}
	return running, err
}
