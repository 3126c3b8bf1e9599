package runner

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/git-deckent/git-deckent/runner/internal/ownfiles"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
	"github.com/git-deckent/git-deckent/worktree"
)

// Origin says where a new task starts and is to land. The zero value starts
// from the user's HEAD and lands on their current branch.
type Origin struct {
	Base   string // a revision to start from
	Target string // a branch to land on
	From   string // a branch whose work is taken over
	// After lists tasks whose work the new one starts with.
	After []state.TaskID
	// WithChanges starts from a snapshot of the user's uncommitted work.
	WithChanges bool
	// Here gives the task no worktree: its worker runs in the user's checkout.
	Here bool
}

// Resolve works out where new work starts. A search for uncommitted changes goes on
// in the background. Calling warn waits for it, completes start.Notices, and gives them to the user.
func (r *Runner) Resolve(ctx context.Context, settings *config.Config, origin Origin) (start *worktree.Start, warn func(), err error) {
	home, err := r.HomeCheckout()
	if err != nil {
		return nil, nil, err
	}
	resolved := worktree.Origin{Base: origin.Base, Target: origin.Target, From: origin.From, WithChanges: origin.WithChanges}
	related := slices.Clone(origin.After)
	for _, id := range origin.After {
		work, err := r.currentWork(ctx, id)
		if err != nil {
			return nil, nil, err
		}
		resolved.After = append(resolved.After, work)
	}
	if r.Within != "" {
		related = append(related, r.Within)
		resolved.Base, resolved.From, err = r.resolveWithin(ctx, origin)
		if err != nil {
			return nil, nil, err
		}
	}
	if resolved.Target == "" {
		resolved.Target = settings.Target
		if tasks, err := r.Store.Tasks(related); err == nil && len(tasks) > 0 {
			resolved.Target = tasks[0].Target
		}
	}
	start, err = r.worktrees.Resolve(ctx, home, resolved)
	if err != nil {
		return nil, nil, err
	}

	notices := start.Notices
	if lockfile, command := worktree.SuggestSetup(r.Home); lockfile != "" && len(settings.Checks) > 0 && len(settings.Worktree.Setup) == 0 {
		notices = append(notices, state.Say("there is a %s but no set-up command, so checks may lack their dependencies; under [worktree] in deckent.toml, add: setup = [%q]", lockfile, command))
	}
	var looking sync.WaitGroup
	if !origin.WithChanges && origin.Base == "" && origin.From == "" {
		looking.Go(func() {
			left, _ := ownfiles.UserChanges(ctx, home) // a notice is no reason to fail
			if len(left) > 0 {
				notices = append(notices, state.Say("%d uncommitted change(s) in your checkout were left out; commit them, or use --with-changes", len(left)))
			}
		})
	}
	return start, func() {
		looking.Wait()
		start.Notices = notices
		r.Notice(notices...)
	}, nil
}

// resolveWithin lets HEAD mean what the user sees when they stand in a task.
func (r *Runner) resolveWithin(ctx context.Context, origin Origin) (base, from string, err error) {
	revisions := []string{origin.Base, origin.From}
	for i, rev := range revisions {
		if here := r.Repo.Current; here != nil && (strings.HasPrefix(rev, "HEAD") || strings.HasPrefix(rev, "@")) {
			if commit, err := here.Resolve(ctx, rev); err != nil {
				return "", "", err
			} else if commit != "" {
				revisions[i] = commit
			}
		}
	}
	return revisions[0], revisions[1], nil
}

// currentWork saves a finished task's work as it is now.
func (r *Runner) currentWork(ctx context.Context, id state.TaskID) (state.Work, error) {
	task, err := r.Task(ctx, id)
	if err != nil {
		return state.Work{}, err
	}
	if task.State.Active() || task.State.Waiting() {
		return state.Work{}, state.Refuse("task %s has not finished, so its work is not there to build on yet", id).
			WithHint("wait for it with 'git deckent wait %s'", id)
	}
	look, err := r.Reviewer.Look(ctx, task)
	if err != nil {
		return state.Work{}, err
	}
	return r.Reviewer.Save(ctx, look)
}
