package runner

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// quickChecks is how long the checks may take for a reader to be kept waiting for them.
const quickChecks = 30 * time.Second

// Together tries tasks of one target on its present tip, as a landing would, and changes nothing. An earlier
// answer about the same trees is used again. Otherwise the checks run only with runChecks, and if they are trusted and quick.
func (r *Runner) Together(ctx context.Context, ids []state.TaskID, runChecks bool) (*state.Combined, error) {
	tasks, err := r.Store.Tasks(ids)
	if err != nil || len(tasks) == 0 {
		return nil, err
	}
	home := r.homeOf(tasks[0])
	settings, err := config.Load(home)
	if err != nil {
		return nil, err
	}
	group, err := r.groupOf(ctx, tasks, true)
	if err != nil {
		return nil, err
	}
	if known := state.Cached[*state.Combined](r.Store, group.cacheName(settings)); known != nil {
		return known, nil
	}

	trust, err := settings.Trust(home, r.Repo.CommonDir)
	if err != nil {
		return nil, err
	}
	var unchecked state.Message
	switch {
	case len(settings.Checks) == 0:
	case !runChecks || r.OutsideRun("review") != nil:
		unchecked = state.Say("the checks have not run on this tree")
	case slices.ContainsFunc(tasks, hasSlowChecks):
		unchecked = state.Say("the checks take too long to wait for here")
	case !trust.Accepted:
		unchecked = state.Say("the checks are not trusted yet")
	default:
		r.Notice(state.Say("checking %d task(s) together on %s", len(tasks), group.trial.Target))
		combined, err := r.combine(ctx, group, settings)
		if failure := new(state.Failure); !errors.As(err, &failure) {
			return combined, err
		}
		// An executor's trouble must not keep the user from reading.
		unchecked = state.Say("the checks could not run: %v", err)
		group.trial.Judge = nil
	}
	cacheName := group.cacheName(settings)
	if unchecked.Format != "" {
		cacheName += "-unchecked"
	}
	combined, err := r.mergeOnly(ctx, group, cacheName)
	if err == nil {
		combined.Unchecked = unchecked.String()
	}
	return combined, err
}

// mergeOnly keeps its answer, since a page that stays open asks again after every change of a record.
func (r *Runner) mergeOnly(ctx context.Context, group *taskGroup, cacheName string) (*state.Combined, error) {
	if known := state.Cached[*state.Combined](r.Store, cacheName); known != nil {
		return known, nil
	}
	combined, err := group.largest(ctx)
	if err == nil && ctx.Err() == nil {
		r.Store.Cache(cacheName, combined)
	}
	return combined, err
}

// CheckTogether is [Runner.Together] for a user who has asked for the checks, so it runs them however long they take.
func (r *Runner) CheckTogether(ctx context.Context, ids []state.TaskID) (*state.Combined, error) {
	tasks, err := r.Store.Tasks(ids)
	if err != nil || len(tasks) == 0 {
		return nil, err
	}
	if err := r.OutsideRun("review"); err != nil {
		return nil, err
	}
	settings, err := r.TrustedSettings(r.homeOf(tasks[0]))
	if err != nil {
		return nil, err
	}
	group, err := r.groupOf(ctx, tasks, true)
	if err != nil {
		return nil, err
	}
	return r.combine(ctx, group, settings)
}

// knownFit returns those of the tasks that were found to pass together, as they are now. It is empty if nobody has tried.
func (r *Runner) knownFit(ctx context.Context, tasks []*state.Task) []state.TaskID {
	settings, err := config.Load(r.homeOf(tasks[0]))
	if err != nil || len(tasks) < 2 {
		return nil
	}
	group, err := r.groupOf(ctx, tasks, true)
	if err != nil {
		return nil
	}
	return state.Cached[state.Combined](r.Store, group.cacheName(settings)).Fit
}

func hasSlowChecks(task *state.Task) bool {
	if task.Evidence == nil {
		return false
	}
	var took time.Duration
	for _, check := range task.Evidence.Checks {
		took += time.Duration(check.DurationMs) * time.Millisecond
	}
	return took > quickChecks
}

// Combine merges the work of a sprint's tasks on their target, and runs the sprint's
// checks on that. If they do not all fit together, it finds the largest set that does.
func (r *Runner) Combine(ctx context.Context, sprint *state.Sprint, tasks []*state.Task) (*state.Combined, error) {
	group, err := r.groupOf(ctx, tasks, false)
	if err != nil {
		return nil, err
	}
	combined, err := r.combine(ctx, group, sprint.Settings)
	if err != nil {
		return nil, err
	}
	return combined, r.Pin(ctx, sprint.ID, "combined", combined.Commit)
}

func (r *Runner) combine(ctx context.Context, group *taskGroup, settings *config.Config) (*state.Combined, error) {
	release, err := r.addJudge(group, settings)
	if err != nil {
		return nil, err
	}
	defer release()
	combined, err := group.largest(ctx)
	if err == nil && ctx.Err() == nil {
		r.Store.Cache(group.cacheName(settings), combined)
	}
	return combined, err
}
