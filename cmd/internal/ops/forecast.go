package ops

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/git-deckent/git-deckent/internal/git/merge"
	"github.com/git-deckent/git-deckent/internal/landed"
	"github.com/git-deckent/git-deckent/internal/memo"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// target is a branch on which tasks are to land. It is looked up once for all of them.
type target struct {
	// tip is empty if the branch is gone, and tips has its upstream's too, the newest first.
	tip  string
	tips []string
	// isRemote is true for a branch such as origin/main.
	isRemote bool
	// hasRemote is true for that, and for a branch that follows such a one.
	hasRemote bool
	err       error
	merger    func() (*merge.Merger, error)
}

func (c *Caller) targetOf(ctx context.Context, task *state.Task) *target {
	r := c.runner()
	branch, err := r.Repo.FindBranch(ctx, task.Target)
	found := &target{tip: branch.ID, isRemote: strings.HasPrefix(branch.Name, "refs/remotes/"), err: err}
	found.hasRemote = found.isRemote || strings.HasPrefix(branch.Upstream, "refs/remotes/")
	if err == nil {
		found.tips, found.err = r.Reviewer.TargetTips(ctx, task.Target)
	}
	found.merger = sync.OnceValues(func() (*merge.Merger, error) {
		return landed.Finder{Repo: r.Repo}.Merger(ctx, found.tip, task.Home)
	})
	return found
}

// trial is what a merge of one task's work into its target would run into.
type trial struct {
	Conflicts bool `json:"conflicts"`
	Undone    bool `json:"undone"`
}

// forecast tries a task's work on a target that has moved. It leaves stacked tasks,
// and a target that is behind its upstream, to [Caller.withConflicts].
func (c *Caller) forecast(ctx context.Context, found *finding, onto *target) {
	if onto.err != nil {
		return // the landing will say what is wrong
	}
	if onto.tip == "" {
		found.lostTarget = true
		found.newTarget = c.usersBranch(ctx)
		return
	}
	found.hasRemote = onto.hasRemote
	found.wantsPull = found.wantsPull || onto.isRemote || onto.hasRemote && found.Issue != nil
	found.needsBranch = onto.isRemote || found.onPublished != "" || c.isAheadOf(ctx, found.Task, onto)
	hasMoved := onto.tip != cmp.Or(found.Lineage.Base, found.Baseline)
	isStacked := found.heldBack || found.onPublished != "" || len(found.landsWith) > 0 || c.standsOnUnlanded(found.Task)
	if !hasMoved || isStacked || onto.tips[0] != onto.tip {
		return
	}
	work, err := c.workOf(ctx, found.View)
	if err != nil {
		return
	}
	tried, err := c.try(ctx, found.Task, work, onto)
	if err == nil {
		found.conflicts = tried.Conflicts && !found.Landed
		found.undone = tried.Undone
	}
}

// standsOnUnlanded reports whether the task was stacked for a resolution on one that has yet to land.
func (c *Caller) standsOnUnlanded(task *state.Task) bool {
	return slices.ContainsFunc(task.Lineage.StackedOn(), func(id state.TaskID) bool {
		beneath, err := c.runner().Store.Task(id)
		return err != nil || len(beneath.Lineage.Landed) == 0
	})
}

// isAheadOf reports whether the task is built on commits that its target has yet to take from its upstream.
func (c *Caller) isAheadOf(ctx context.Context, task *state.Task, onto *target) bool {
	if onto.tips[0] == onto.tip {
		return false
	}
	isAhead, _ := landed.Finder{Repo: c.runner().Repo}.BuiltOnUpstream(ctx, task.Lineage.Base, onto.tip, onto.tips[0]) // the landing will say what is wrong
	return isAhead
}

// workOf takes a snapshot only if the verdict is not about the work as it is.
func (c *Caller) workOf(ctx context.Context, view *runner.View) (landed.Work, error) {
	if view.Evidence != nil && !view.Edited {
		judged := view.Evidence.Work
		return landed.WorkOf(view.Task, judged.Base, judged.Tree, judged.Head), nil
	}
	look, err := c.runner().Reviewer.Look(ctx, view.Task)
	if err != nil {
		return landed.Work{}, err
	}
	return landed.WorkOf(look.Task, look.Base, look.Tree, look.Head), nil
}

func (c *Caller) try(ctx context.Context, task *state.Task, work landed.Work, onto *target) (trial, error) {
	merger, err := onto.merger()
	if err != nil {
		return trial{}, err
	}
	key := append([]string{merger.Fingerprint(), work.Base, work.Tree, work.Head}, onto.tips...)
	return memo.Answer(c.runner().Store, task.ID, "trial", key, func() (trial, error) {
		finder := landed.Finder{Repo: c.runner().Repo}
		merged, err := finder.Merge(ctx, merger, work, onto.tip, onto.tips...)
		if err != nil {
			return trial{}, err
		}
		undone, err := finder.Undone(ctx, work, merged, onto.tip)
		return trial{Conflicts: !merged.Clean(), Undone: len(undone) > 0}, err
	})
}

// usersBranch is empty if the user is on no branch.
func (c *Caller) usersBranch(ctx context.Context) string {
	home, err := c.runner().Repo.CheckoutAt(c.runner().Home)
	if err != nil {
		return ""
	}
	branch, _ := home.Branch(ctx)
	return branch
}
