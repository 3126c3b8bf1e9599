package ops

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// publishing is what is known of the branch that has a task's work in place of its target.
type publishing struct {
	// branch is empty if the work was never put on one, or has since been put on the target.
	branch string
	// isOld is true if only the list of landings names the branch, as after a release that kept no more.
	isOld bool
	// newWork is true if the task has changed since it was put there.
	newWork bool
	// lostBranch is true if the branch was deleted, and unpushed if it has commits that its remote lacks.
	lostBranch, unpushed bool
	// seenMerged is true if git found that work on the target when it was last asked.
	seenMerged bool
	// unsent counts the comments that the agent did not get.
	unsent int
}

// branchReader reads the landings and the branches once, and only if a task has been put on one.
type branchReader struct {
	*Caller
	landings func() []state.Landing
	tips     map[string]string
}

func (c *Caller) readBranches() *branchReader {
	return &branchReader{Caller: c, landings: sync.OnceValue(func() []state.Landing {
		landings, _ := c.runner().Store.Landings() // the next landing will say what is wrong
		return landings
	})}
}

// recorded goes by the store alone.
func (b *branchReader) recorded(task *state.Task) (found publishing) {
	if task.PullRequest != nil {
		found.unsent = len(task.PullRequest.Unsent)
	}
	branch, tree := b.lastPut(task)
	if branch == "" {
		return found
	}
	found.branch = branch
	found.isOld = task.Published == nil
	found.seenMerged = tree != "" && state.Cached[string](b.runner().Store, mergedNote(task.ID)) == tree
	// A task that is still done may have taken in others' commits, which its branch has and its verdict lacks.
	found.newWork = !wasDone(task) && task.Evidence != nil && task.Evidence.Work.Tree != tree
	return found
}

// lastPut returns the branch on which the task's work was last put, and that work's tree. Both are empty for its target.
func (b *branchReader) lastPut(task *state.Task) (branch, tree string) {
	if task.Published == nil && len(task.Lineage.Landed) == 0 {
		return "", ""
	}
	landing, part := b.lastLandingOf(task.ID)
	switch {
	case landing.Branch == task.Target && landing.Before != "":
		return "", ""
	case task.Published != nil:
		return task.Published.Branch, task.Published.Tree
	case landing.Before == "": // it made its branch
		return landing.Branch, part.Tree
	}
	return "", ""
}

func (b *branchReader) lastLandingOf(id state.TaskID) (state.Landing, state.LandedTask) {
	for _, landing := range slices.Backward(b.landings()) {
		i := slices.IndexFunc(landing.Tasks, func(part state.LandedTask) bool { return part.Task == id })
		if i >= 0 && landing.Doing == "" {
			return landing, landing.Tasks[i]
		}
	}
	return state.Landing{}, state.LandedTask{}
}

// examined adds what git says of the branch, and of the work as it is now.
func (b *branchReader) examined(ctx context.Context, view *runner.View) publishing {
	found := b.recorded(view.Task)
	if found.branch == "" {
		return found
	}
	if view.Landed != found.seenMerged {
		b.noteMerged(view)
	}
	if view.Landed {
		return found
	}
	if view.State.Finished() && view.Broken == "" {
		if work, err := b.workOf(ctx, view); err == nil {
			_, tree := b.lastPut(view.Task)
			found.newWork = work.Tree != tree
		}
	}
	tip, err := b.tipOf(ctx, found.branch)
	if err != nil {
		return found
	}
	found.lostBranch = tip == ""
	if pull := view.PullRequest; pull != nil && pull.Commit != "" && tip != "" && tip != pull.Commit {
		isPushed, err := b.runner().Repo.IsAncestor(ctx, tip, pull.Commit)
		found.unpushed = err == nil && !isPushed
	}
	return found
}

// mergedNote names the cached tree of a task's published work that git has found on the target.
func mergedNote(id state.TaskID) string { return id.Name() + ".merged" }

// noteMerged keeps git's answer for the views that start no git.
func (b *branchReader) noteMerged(view *runner.View) {
	tree := ""
	if view.Landed {
		_, tree = b.lastPut(view.Task)
	}
	b.runner().Store.Cache(mergedNote(view.ID), tree)
}

// noteMerges asks git about the published ones among cleaned tasks, which few views ask about again.
func (c *Caller) noteMerges(ctx context.Context, cleaned []runner.CleanedTask) {
	branches := c.readBranches()
	for _, gone := range cleaned {
		if task, err := c.runner().Store.Task(gone.ID); err == nil && task.Published != nil {
			branches.noteMerged(c.runner().View(ctx, task))
		}
	}
}

// tipOf is empty for a branch that is gone.
func (b *branchReader) tipOf(ctx context.Context, branch string) (string, error) {
	if b.tips == nil {
		refs, err := b.runner().Repo.Refs(ctx, "refs/heads")
		if err != nil {
			return "", err
		}
		b.tips = map[string]string{}
		for _, ref := range refs {
			b.tips[strings.TrimPrefix(ref.Name, "refs/heads/")] = ref.ID
		}
	}
	return b.tips[branch], nil
}

// holds reports whether the work is still there: on the branch, or on the remote to which that was pushed.
func (p publishing) holds(task *state.Task) bool {
	return p.branch != "" && (!p.lostBranch || task.PullRequest != nil)
}

// isPublished reports whether some of the task's work is on a branch of its own, and not all of it on its target.
func isPublished(task taskFacts) bool { return task.holds(task.Task) && !hasLanded(task) }

// restsOnBranch reports whether all of the task's work is published, and no later run has gone wrong.
func restsOnBranch(task taskFacts) bool {
	isSound := task.Broken == "" && !task.unresolved && task.Status == state.StatusDone
	return isPublished(task) && !task.newWork && task.State.Finished() && isSound
}

// withoutUnsent keeps what anyone may have written from a caller that is an agent.
func withoutUnsent(view *runner.View) *runner.View {
	if view.PullRequest == nil {
		return view
	}
	bare := *view
	bare.Task = new(*view.Task)
	bare.PullRequest = new(*view.PullRequest)
	bare.PullRequest.Unsent = nil
	return &bare
}
