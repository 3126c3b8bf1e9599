package land

import (
	"context"
	"errors"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/internal/obstacle"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/worktree"
)

// hookBranch is checked out while a landing's commits are made, since some hooks refuse a detached HEAD.
const hookBranch = "agentdeck/landing-scratch"

// dropHookBranch deletes that branch, if it exists, once the scratch checkout has left it.
func dropHookBranch(ctx context.Context, repo *gitops.Repo, store *state.Store) error {
	branch, err := repo.FirstRef(ctx, "refs/heads/"+hookBranch)
	if err != nil || branch.ID == "" {
		return err
	}
	worktrees, err := worktree.NewManager(repo, store).Worktrees(ctx)
	if err != nil {
		return err
	}
	for _, candidate := range worktrees {
		if candidate.Branch != hookBranch {
			continue
		}
		checkout, err := repo.CheckoutAt(candidate.Dir)
		if err != nil {
			continue // a broken scratch checkout is made anew when it is next needed
		}
		if err := checkout.Detach(ctx, branch.ID); err != nil {
			return err
		}
	}
	return repo.UpdateRefs(ctx, "deckent: drop", gitops.RefUpdate{Name: branch.Name})
}

// CheckHooks refuses to commit in a checkout that lacks the user's hooks.
func CheckHooks(ctx context.Context, checkout *gitops.Checkout) error {
	folder, err := checkout.MissingHooks(ctx)
	if err == nil && folder != "" {
		return state.Refuse("your hooks folder %s does not exist in a fresh checkout, so your hooks would be skipped", folder).
			WithHint("add the command that makes it to worktree.setup, or name it in .worktreeinclude")
	}
	return err
}

// commit makes one commit through the user's hooks. If they reject or change it,
// there is a problem in place of the commit.
func (b *Builder) commit(ctx context.Context, checkout *gitops.Checkout, parent string, commit gitops.NewCommit, step Step) (string, *Problem, error) {
	commit.Branch = hookBranch
	made, rejection := checkout.CommitOn(ctx, parent, commit)
	if ctx.Err() != nil {
		return "", nil, context.Cause(ctx)
	}
	fix, err := b.hookChanges(ctx, checkout, commit.Tree, made)
	if err != nil {
		return "", nil, errors.Join(rejection, err)
	}
	task := step.Look.Task
	if len(fix) == 0 && rejection == nil {
		return made, nil, nil
	}
	if len(fix) == 0 {
		why := state.Refuse("the commit for task %s was rejected: %v", task.ID, rejection).Because(rejection).
			WithHint("fix what your hook or git says, in %s, then land again; if it is about the message, give one with -m", task.Path)
		return "", &Problem{Task: task.ID, Why: obstacle.Offer(why, obstacle.LandWithMessage.For())}, nil
	}

	var paths []string
	fixed := map[string]objects.Entry{}
	for _, change := range fix {
		paths = append(paths, change.Path)
		fixed[change.Path] = change.New
	}
	problem := &Problem{Task: task.ID, Squash: commit.Like != "" || commit.Merges != ""}
	problem.FixKept, err = b.keepFix(ctx, step, commit.Tree, fixed)
	if err != nil {
		return "", nil, err
	}
	problem.Why = state.Refuse("a hook changed %s in the commit for task %s, and only what was reviewed and checked may land", Names(paths), task.ID)
	if rejection != nil {
		problem.Why = state.Refuse("a hook changed %s in the commit for task %s, and then rejected it: %v", Names(paths), task.ID, rejection)
	}
	if problem.FixKept && problem.Squash {
		problem.Why = obstacle.Offer(problem.Why, obstacle.LandSquashed.For())
	}
	if problem.FixKept {
		problem.Why.Next = state.Say("the hook's fix is now in task %s; read it with 'git deckent review %[1]s', or drop it with 'git deckent update %[1]s --undo'", task.ID)
	} else {
		problem.Why.Next = state.Say("let the hook change the task itself with 'git deckent update %s && git deckent ready %[1]s --commit', then land again", task.ID)
	}
	return "", problem, nil
}

// hookChanges lists how the commit that was made differs from the tree. If none was
// made, it lists the tree's files that have changed on disk. New ones may be a hook's logs.
func (b *Builder) hookChanges(ctx context.Context, checkout *gitops.Checkout, tree, made string) ([]objects.Change, error) {
	store := objectsOf(b.Judge.Repo)
	if made != "" {
		return store.Changes(ctx, tree, made)
	}
	snap, err := checkout.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	changes, err := store.Changes(ctx, tree, snap.Tree)
	var edits []objects.Change
	for _, change := range changes {
		if change.Old.Regular() && change.New.Regular() {
			edits = append(edits, change)
		}
	}
	return edits, err
}

// keepFix puts what a hook has made of the tree into the task, as an update that
// can be taken back. It reports false if the fix does not apply there.
func (b *Builder) keepFix(ctx context.Context, step Step, tree string, fixed map[string]objects.Entry) (bool, error) {
	if step.GoBack != nil {
		return false, nil // the worktree holds other work than the hook saw
	}
	look := step.Look
	repo := b.Judge.Repo
	fixedTree, err := objectsOf(repo).With(ctx, tree, fixed)
	if err != nil {
		return false, err
	}
	merged, err := repo.Merge3(ctx, tree, look.Tree, fixedTree)
	if err != nil || !merged.Clean() {
		return false, err
	}
	if merged.Tree == look.Tree {
		// Only the task's commits lack the fix, if the hook ran on one of those.
		return tree != step.Tree, nil
	}
	after, err := Standing(ctx, look)
	if err != nil {
		return false, err
	}
	after.Tree = merged.Tree
	_, err = Updater{Reviewer: &review.Reviewer{Repo: repo, Store: b.Judge.Store}}.Apply(ctx, look, after)
	return err == nil, err
}
