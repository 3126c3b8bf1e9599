package runner

import (
	"cmp"
	"context"
	"os"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/landed"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/land"
	"github.com/git-deckent/git-deckent/runner/internal/message"
	"github.com/git-deckent/git-deckent/runner/internal/resolving"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/state"
)

// Updated is what an update did.
type Updated struct {
	Task *state.Task
	// Changed is false if there was nothing to bring in.
	Changed bool
	// Conflicts lists the files in which a conflict was left.
	Conflicts []string
}

// Choices says what to type for each of the conflicts that could take no markers.
func (u Updated) Choices() []state.Message { return land.HowToChoose(u.Task, u.Conflicts) }

// UpdateOptions says how a task is to be updated.
type UpdateOptions struct {
	// Resolve leaves conflicts in the worktree, where they would be refused.
	Resolve bool
	// Target is a branch to move the task to.
	Target string
	// OnlyNew and Again are as in [LandOptions].
	OnlyNew, Again bool
}

// Update replays a task's own work on the new state of its target and its
// dependencies. On a conflict it changes nothing, unless leaveMarkers is set.
func (r *Runner) Update(ctx context.Context, id state.TaskID, leaveMarkers bool) (updated Updated, err error) {
	return r.UpdateWith(ctx, id, UpdateOptions{Resolve: leaveMarkers})
}

// UpdateWith is [Runner.Update] with all of its options.
func (r *Runner) UpdateWith(ctx context.Context, id state.TaskID, options UpdateOptions) (updated Updated, err error) {
	updated.Task, err = r.withTask(ctx, id, func(task *state.Task) (*state.Task, error) {
		look, err := land.LookIfMovable(ctx, r.Reviewer, task)
		if err == nil {
			updated, err = r.update(ctx, look, options)
		}
		return updated.Task, err
	})
	return updated, err
}

func (r *Runner) update(ctx context.Context, look *review.Look, options UpdateOptions) (Updated, error) {
	task := look.Task
	if err := land.CheckResolved(ctx, r.Reviewer, look); err != nil {
		return Updated{}, err
	}
	updater := land.Updater{Reviewer: r.Reviewer, Repeat: land.Repeat{OnlyNew: options.OnlyNew, Again: options.Again}}
	var notices []state.Message
	updater.Notice = func(notice state.Message) { notices = append(notices, notice) }
	var after *state.Standing
	var err error
	if options.Target == "" || options.Target == task.Target {
		after, err = r.planUpdate(ctx, updater, look)
	} else {
		after, err = r.planMove(ctx, updater, look, options.Target)
	}
	if err != nil {
		return Updated{Task: task}, err
	}
	if after == nil {
		return Updated{Task: task}, updater.CatchUpSubmodules(ctx, look)
	}
	if len(after.Conflicted) > 0 && !options.Resolve {
		return Updated{}, state.Refuse("task %s conflicts with the new state in %s, so nothing has changed", task.ID, land.Names(after.Conflicted)).
			WithHint("have the conflicts marked and resolved with '%s'", updater.UpdateCommand(task.ID, options.Target)+" --resolve")
	}
	if len(after.Conflicted) > 0 && land.HasAgent(task) { // markers are no use if it may not start
		if _, err := r.TrustedSettings(r.homeOf(task)); err != nil {
			return Updated{}, err
		}
	}
	task, err = updater.Apply(ctx, look, *after)
	if err == nil {
		r.Notice(notices...)
	}
	return Updated{Task: task, Changed: true, Conflicts: after.Conflicted}, err
}

func (r *Runner) planUpdate(ctx context.Context, updater land.Updater, look *review.Look) (*state.Standing, error) {
	_, tip, err := r.targetOf(ctx, look.Task)
	if err != nil {
		return nil, err
	}
	return updater.PlanPresentOrEarlier(ctx, look, tip)
}

// HandOver asks a task's agent to resolve the conflicts that an update has
// marked. It returns nil for a task that has no agent to ask.
func (r *Runner) HandOver(ctx context.Context, updated Updated, options RunOptions) (*state.Task, error) {
	if !land.HasAgent(updated.Task) {
		return nil, nil
	}
	choices := land.HowAgentChooses(updated.Task, updated.Conflicts)
	return r.Reply(ctx, updated.Task.ID, resolving.Conflicts(updated.Conflicts, choices), options)
}

// Choose resolves conflicts that an update could not mark. Each file is named
// from the top of the worktree, for the task's side or for the target's.
func (r *Runner) Choose(ctx context.Context, id state.TaskID, keepTask, keepTarget []string) (*state.Task, error) {
	choose := func(task *state.Task) (*state.Task, error) {
		look, err := land.LookIfMovable(ctx, r.Reviewer, task)
		if err != nil {
			return nil, err
		}
		return land.Updater{Reviewer: r.Reviewer}.Choose(ctx, look, keepTask, keepTarget)
	}
	if own, _ := state.RunTask(os.Getenv(step.RunVariable)); own != id {
		return r.withTask(ctx, id, choose)
	}
	// The task's own worker is choosing, and its run holds the lock.
	task, err := r.Store.Task(id)
	if err != nil {
		return nil, err
	}
	return choose(task)
}

// UndoUpdate puts a task back as it was before its last update. What it holds
// now is saved in turn, so a second call brings that back.
func (r *Runner) UndoUpdate(ctx context.Context, id state.TaskID) (*state.Task, error) {
	return r.withTask(ctx, id, func(task *state.Task) (*state.Task, error) {
		if task.Lineage.Update == nil {
			return nil, state.Refuse("task %s has had no update to take back", id).WithHint("see its work with 'git deckent review %s'", id)
		}
		look, err := land.LookIfMovable(ctx, r.Reviewer, task)
		if err != nil {
			return nil, err
		}
		updater := land.Updater{Reviewer: r.Reviewer}
		if err := updater.ForgetConflicting(ctx, task); err != nil {
			return nil, err
		}
		return updater.Apply(ctx, look, task.Lineage.Update.Before)
	})
}

// Commit commits a task's work on its own branch, through the user's hooks, for
// those who merge by hand. It refuses while inherited work has not landed.
func (r *Runner) Commit(ctx context.Context, id state.TaskID) (*state.Task, error) {
	return r.withTask(ctx, id, func(task *state.Task) (*state.Task, error) {
		look, err := land.LookIfMovable(ctx, r.Reviewer, task)
		if err != nil {
			return nil, err
		}
		if look.Snapshot.Branch != task.Branch {
			return nil, state.Refuse("the worktree of task %s is not on its own branch", id).WithHint("run 'git switch %s' there first", task.Branch)
		}
		tips, err := r.Reviewer.TargetTips(ctx, task.Target)
		if err == nil {
			err = cmp.Or(land.CheckResolved(ctx, r.Reviewer, look), land.CheckInherited(ctx, r.Reviewer, task, nil, tips...),
				land.CheckHooks(ctx, look.Checkout), land.CheckPrivate(ctx, look))
		}
		if err == nil && len(task.Lineage.Inherited) > 0 {
			// The branch begins with a snapshot, which must not reach anyone's history.
			var updated Updated
			updated, err = r.update(ctx, look, UpdateOptions{})
			if err == nil {
				look, err = r.Reviewer.Look(ctx, updated.Task)
			}
		}
		if err != nil {
			return nil, err
		}
		gitlinks := land.Gitlinks{Repo: r.Repo, Store: r.Store, Tip: look.Base, Looks: []*review.Look{look}}
		carried, err := gitlinks.Carry(ctx, []land.Addition{{Commits: []string{look.Head}, Trees: []string{look.Tree}}})
		if err != nil {
			return nil, err
		}
		r.Notice(carried...)
		if committed, err := r.Repo.Tree(ctx, look.Head); err != nil || committed == look.Tree {
			return look.Task, err
		}
		if err := look.Checkout.CommitAll(r.withHooksOf(ctx, task), gitops.NewCommit{Tree: look.Tree, Message: message.Signed(task), Trailer: landed.Trailer(id)}); err != nil {
			return nil, state.Refuse("the commit for task %s was rejected: %v", id, err).Because(err).WithHint("fix what your hook or git says, in %s", task.Path)
		}
		return look.Task, nil
	})
}
