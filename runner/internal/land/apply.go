package land

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/prepared"
	"github.com/git-deckent/git-deckent/internal/git/private"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/verdict"
	"github.com/git-deckent/git-deckent/state"
)

// Apply makes the task stand as given, after saving how it stands now.
func (u Updater) Apply(ctx context.Context, look *review.Look, after state.Standing) (*state.Task, error) {
	id := look.Task.ID
	if look.Snapshot.Branch != look.Task.Branch {
		return nil, state.Refuse("the worktree of task %s is not on its own branch", id).WithHint("run 'git switch %s' there first", look.Task.Branch)
	}
	if err := checkOverwrites(ctx, look, after.Tree); err != nil {
		return nil, err
	}
	if err := u.readySubmodules(ctx, look, after); err != nil {
		return nil, err
	}
	if err := u.CatchUpSubmodules(ctx, look); err != nil {
		return nil, err
	}
	before, err := Standing(ctx, look)
	if err != nil {
		return nil, err
	}
	open := opened(before, after)
	if after.Judged != nil || open != nil && open.Errand != nil {
		before.Judged = judgedOf(look.Task)
	}
	if open != nil {
		if err := u.pinResolution(ctx, open, after); err != nil {
			return nil, err
		}
	}
	if err := u.pin(ctx, id, "update/before", before); err != nil {
		return nil, err
	}
	if err := u.pin(ctx, id, "update/after", after); err != nil {
		return nil, err
	}
	task, err := u.Store.EditTask(id, func(t *state.Task) {
		first := before.Tree
		last := t.Lineage.Update
		if last != nil && last.After.Tree == before.Tree {
			first = cmp.Or(last.First, last.Before.Tree)
		}
		isUndo := last != nil && !last.IsUndo && reflect.DeepEqual(after, last.Before)
		t.Lineage.Update = &state.Update{Before: before, After: after, First: first, IsUndo: isUndo, Underway: true}
	})
	if err != nil {
		return nil, err
	}
	task, err = u.carryOut(context.WithoutCancel(ctx), task)
	if err != nil {
		return nil, state.Refuse("task %s is half updated: %v", id, err).Because(err).
			WithHint("nothing is lost; once the cause is gone, the next git deckent command finishes it")
	}
	return task, nil
}

// Standing returns how the task stands now.
func Standing(ctx context.Context, look *review.Look) (state.Standing, error) {
	lineage := look.Task.Lineage
	index, err := look.Checkout.IndexTree(ctx)
	return state.Standing{
		Head: look.Head, IndexTree: index, Tree: look.Tree, Target: look.Task.Target,
		Anchor: lineage.Anchor, Inherited: lineage.Inherited, Taken: lineage.Taken, Conflicted: lineage.Conflicted, Choices: lineage.Choices,
		Resolutions: lineage.Resolutions, Stacking: lineage.Stacking,
	}, err
}

// checkOverwrites refuses to take the task's files to the tree if something would be lost.
func checkOverwrites(ctx context.Context, look *review.Look, tree string) error {
	var unsaved []string
	for _, file := range look.Snapshot.Unsaved {
		unsaved = append(unsaved, file.Path)
	}
	obstacles, err := look.Checkout.Obstacles(ctx, look.Tree, tree, unsaved)
	if err != nil || len(obstacles) == 0 {
		return err
	}
	obstacles, err = outsideLeavingSubmodules(ctx, look, tree, obstacles)
	if err != nil {
		return err
	}
	store := objectsOf(look.Checkout.Repo)
	obstacles, err = private.WithoutCopies(ctx, store, look.Checkout.Dir, look.Checkout.GitDir, tree, obstacles)
	if err != nil || len(obstacles) == 0 {
		return err
	}
	return state.Refuse("this would overwrite files of task %s that no snapshot holds: %s", look.Task.ID, Names(obstacles)).
		WithHint("move them out of %s, then try again", look.Task.Path)
}

// pin keeps all of a standing from git gc, under a commit that has its files.
func (u Updater) pin(ctx context.Context, id state.TaskID, name string, standing state.Standing, others ...string) error {
	others = append(others, standing.Anchor)
	if judged := standing.Judged; judged != nil && judged.Evidence != nil {
		others = append(others, judged.Evidence.Work.Snapshot, judged.Evidence.Work.Base)
	}
	for _, work := range standing.Inherited {
		others = append(others, work.Snapshot, work.Base)
	}
	commit, err := u.Repo.CommitTree(ctx, standing.IndexTree+"^{tree}", "Index of task "+string(id), others...)
	if err == nil {
		commit, err = u.Repo.CommitTree(ctx, standing.Tree, "Snapshot of task "+string(id), standing.Head, commit)
	}
	if err != nil {
		return err
	}
	return u.Repo.UpdateRefs(ctx, "deckent: update", gitops.RefUpdate{Name: id.Ref(name), New: commit})
}

// Updating reports whether a task's record shows an update under way.
func Updating(task *state.Task) bool {
	return task.Lineage.Update != nil && task.Lineage.Update.Underway
}

// Finish carries out what is left of an update that was interrupted.
func (u Updater) Finish(ctx context.Context, task *state.Task) (*state.Task, error) {
	if checkout, err := u.Checkout(task); err == nil {
		if _, err := checkout.CompleteTorn(ctx, task.Lineage.Update.Before.Tree, task.Lineage.Update.After.Tree); err != nil {
			return nil, err
		}
	}
	return u.carryOut(ctx, task)
}

// carryOut makes the update that the record announces.
func (u Updater) carryOut(ctx context.Context, task *state.Task) (*state.Task, error) {
	before := task.Lineage.Update.Before
	after := task.Lineage.Update.After
	checkout, err := u.Checkout(task)
	if err != nil {
		return u.Store.EditTask(task.ID, func(t *state.Task) { t.Lineage.Update = nil }) // there are no files to finish
	}
	now, err := checkout.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	edited, err := prepared.GiveWay(ctx, checkout, now, before.Tree, after.Tree)
	if err != nil {
		return nil, err
	}
	// Whatever has been edited since an interruption is kept, between markers if need be.
	goal, err := u.Repo.Merge3(ctx, before.Tree, edited, after.Tree)
	if err != nil {
		return nil, err
	}
	submodules := u.submodules(task, checkout, after.Inherited)
	if err := submodules.Vacate(ctx, now.Tree, goal.Tree); err != nil {
		return nil, err
	}
	if err := checkout.SwitchFiles(ctx, now.Tree, goal.Tree); err != nil {
		return nil, err
	}
	if err := submodules.Run(ctx, before.Tree, goal.Tree); err != nil {
		return nil, err
	}
	if err := checkout.SetIndexUnder(ctx, after.IndexTree, goal.Tree); err != nil {
		return nil, err
	}
	if err := u.Repo.UpdateRefs(ctx, "deckent: update",
		gitops.RefUpdate{Name: "refs/heads/" + task.Branch, New: after.Head},
		gitops.RefUpdate{Name: task.ID.Ref("base"), New: after.Anchor}); err != nil {
		return nil, err
	}
	copies, err := u.Repo.Commits(ctx, []string{after.Head}, append([]string{after.Anchor, before.Head}, after.Taken...))
	if err != nil {
		return nil, err
	}
	task, err = u.Store.EditTask(task.ID, func(t *state.Task) {
		standAs(t, after)
		lineage := &t.Lineage
		lineage.Conflicted = slices.Concat(after.Conflicted, goal.Conflicts)
		lineage.Update.Underway = false
		for _, commit := range slices.Backward(copies) {
			if !slices.Contains(lineage.Own, commit.ID) {
				lineage.Own = append(lineage.Own, commit.ID)
			}
		}
	})
	if err != nil || after.Judged == nil || after.Judged.Evidence == nil {
		return task, err
	}
	return verdict.KeepRestored(ctx, u.Reviewer, task)
}

// standAs changes a task's record to that of the standing.
func standAs(task *state.Task, standing state.Standing) {
	lineage := &task.Lineage
	lineage.Anchor = standing.Anchor
	lineage.Base = standing.Anchor
	lineage.Inherited = standing.Inherited
	lineage.Taken = standing.Taken
	lineage.Conflicted = standing.Conflicted
	lineage.Choices = standing.Choices
	lineage.Resolutions = slices.Clone(standing.Resolutions)
	lineage.Stacking = standing.Stacking
	task.Target = cmp.Or(standing.Target, task.Target)
	if judged := standing.Judged; judged != nil {
		lineage.ChosenAt = time.Time{} // that verdict has seen every choice of its standing
		verdict.Judgement{Verdict: judged.Verdict, Evidence: judged.Evidence}.RecordFinished(task)
	}
}
