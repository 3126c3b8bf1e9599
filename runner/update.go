package runner

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/land"
	"github.com/git-deckent/git-deckent/state"
)

// Updated is what an update did.
type Updated struct {
	Task *state.Task
	// Changed is false if there was nothing to bring in.
	Changed bool
	// Conflicts lists the files in which markers were left.
	Conflicts []string
}

// Update replays a task's own work on the new state of its target and its
// dependencies. On a conflict it changes nothing, unless told to leave markers.
func (r *Runner) Update(ctx context.Context, id state.TaskID, leaveMarkers bool) (updated Updated, err error) {
	updated.Task, err = r.withTask(ctx, id, func(task *state.Task) (*state.Task, error) {
		look, err := land.Settled(ctx, r.Reviewer, task)
		if err == nil {
			updated, err = r.update(ctx, look, leaveMarkers)
		}
		return updated.Task, err
	})
	return updated, err
}

func (r *Runner) update(ctx context.Context, look *review.Look, leaveMarkers bool) (Updated, error) {
	task := look.Task
	if err := land.CheckResolved(ctx, r.Reviewer, look); err != nil {
		return Updated{}, err
	}
	_, tip, err := r.targetOf(ctx, task)
	if err != nil {
		return Updated{}, err
	}
	updater := land.Updater{Reviewer: r.Reviewer}
	after, err := updater.Plan(ctx, look, tip)
	if err != nil || after == nil {
		return Updated{Task: task}, err
	}
	if len(after.Conflicted) > 0 && !leaveMarkers {
		return Updated{}, state.Refuse("task %s conflicts with the new state in %s, so nothing has changed", task.ID, strings.Join(after.Conflicted, ", ")).
			WithHint("have the conflicts marked and resolved with 'git deckent update %s --resolve'", task.ID)
	}
	if len(after.Conflicted) > 0 && hasAgent(task) { // markers are no use if it may not start
		if _, err := r.TrustedSettings(r.homeOf(task)); err != nil {
			return Updated{}, err
		}
	}
	task, err = updater.Apply(ctx, look, *after)
	return Updated{Task: task, Changed: true, Conflicts: after.Conflicted}, err
}

func hasAgent(task *state.Task) bool { return len(task.Runs) > 0 && len(task.Command) == 0 }

// HandOver asks a task's agent to resolve the conflicts that an update has
// marked. It returns nil for a task that has no agent to ask.
func (r *Runner) HandOver(ctx context.Context, updated Updated, options RunOptions) (*state.Task, error) {
	if !hasAgent(updated.Task) {
		return nil, nil
	}
	return r.Reply(ctx, updated.Task.ID, fmt.Sprintf(`Your work has been replayed on newer code, and these files conflict:

- %s

Between the conflict markers, the newer code comes first and yours second. A file without markers was deleted or renamed on one side.
Resolve each so that both changes keep their purpose, and remove the markers. No git merge or rebase is in progress.`,
		strings.Join(updated.Conflicts, "\n- ")), options)
}

// UndoUpdate puts a task back as it was before its last update. What it holds
// now is saved in turn, so a second call brings that back.
func (r *Runner) UndoUpdate(ctx context.Context, id state.TaskID) (*state.Task, error) {
	return r.withTask(ctx, id, func(task *state.Task) (*state.Task, error) {
		if task.Lineage.Update == nil {
			return nil, state.Refuse("task %s has had no update to take back", id).WithHint("see its work with 'git deckent review %s'", id)
		}
		look, err := land.Settled(ctx, r.Reviewer, task)
		if err != nil {
			return nil, err
		}
		return land.Updater{Reviewer: r.Reviewer}.Apply(ctx, look, task.Lineage.Update.Before)
	})
}

// Commit commits a task's work on its own branch, through the user's hooks, for
// those who merge by hand. It refuses while inherited work has not landed.
func (r *Runner) Commit(ctx context.Context, id state.TaskID) (*state.Task, error) {
	return r.withTask(ctx, id, func(task *state.Task) (*state.Task, error) {
		look, err := land.Settled(ctx, r.Reviewer, task)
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
			if updated, err = r.update(ctx, look, false); err == nil {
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
		if err := look.Checkout.CommitAll(ctx, gitops.NewCommit{Tree: look.Tree, Message: task.Title, Trailer: land.Trailer(id)}); err != nil {
			return nil, state.Refuse("the commit for task %s was rejected: %v", id, err).Because(err).WithHint("mend what your hook or git says, in %s", task.Path)
		}
		return look.Task, nil
	})
}
