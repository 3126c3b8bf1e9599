package ops

import (
	"context"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// Land puts tasks, or a sprint's passing ones, on their target branch: all or
// none. If checks fail, the error comes with a result that holds their output.
// The excepted tasks are left out, with all that depend on them.
func Land(ctx context.Context, c *Caller, names []string, options LandOptions, except ...string) (*Landing, error) {
	r, err := c.open(ctx, onlyTerminal)
	if err != nil {
		return nil, err
	}
	landing, err := r.LandExcept(ctx, names, except, options)
	if err == nil && options.Branch == "" {
		warnOfOpenPulls(r, landing)
	}
	return landing, err
}

// warnOfOpenPulls is for a landing on the target. Once such a pull request is merged, the remote has other commits for the same work.
func warnOfOpenPulls(r *runner.Runner, landing *Landing) {
	for _, landed := range landing.Tasks {
		task, err := r.Store.Task(landed.ID)
		if err == nil && task.PullRequest != nil && task.PullRequest.State == state.PullOpen {
			r.Notice(state.Say("task %s has the open pull request #%d; landing it on your own %s neither merges nor closes that", task.ID, task.PullRequest.Number, landing.Branch))
		}
	}
}

type (
	// Resolved is what came of resolving a landing's clashes.
	Resolved = runner.Resolved
	// ResolveRequest is a landing whose clashes are to be resolved.
	ResolveRequest = runner.ResolveRequest
	// UnseenResolution is one that the user has yet to see.
	UnseenResolution = runner.UnseenResolution
)

// ResolveToLand has the agents fit together the tasks that [Land] would land, and lands nothing.
// It calls follow for each run, which is to return when that has ended.
func ResolveToLand(ctx context.Context, c *Caller, request ResolveRequest, follow func(*Task) error) (*Resolved, error) {
	r, err := c.open(ctx, onlyTerminal)
	if err != nil {
		return nil, err
	}
	request.Follow = func(task *state.Task) error { return follow(c.look(ctx, task)[0]) }
	return r.ResolveToLand(ctx, request)
}

// UndoLanding takes the last landing back.
func UndoLanding(ctx context.Context, c *Caller, dryRun bool) (*Landing, error) {
	r, err := c.open(ctx, onlyTerminal)
	if err != nil {
		return nil, err
	}
	return r.UndoLanding(ctx, dryRun)
}

// Conflicts predicts which tasks collide with each other or with their target.
func Conflicts(ctx context.Context, c *Caller) ([]Conflict, error) {
	r, err := c.open(ctx, readers)
	if err != nil {
		return nil, err
	}
	conflicts, err := c.readings().conflicts.next(ctx, r.Conflicts)
	return state.OrEmpty(conflicts), err
}

// MarkResolutionShown notes that the user has been told of a resolution, and whether they have read its diff.
func MarkResolutionShown(ctx context.Context, c *Caller, resolution state.Resolution, read bool) error {
	r, err := c.open(ctx, reviewers)
	if err != nil {
		return err
	}
	return r.MarkResolutionShown(ctx, resolution, read)
}
