package runner

import (
	"context"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/landed"
	"github.com/git-deckent/git-deckent/runner/internal/land"
	"github.com/git-deckent/git-deckent/state"
)

// BranchChange is what [Runner.TakeIn] or [Runner.MoveBranch] did with one published branch.
type BranchChange struct {
	// On is the branch on which it is now stacked, or empty for the target.
	Branch, On    string
	Before, After string
	// Rewritten is true if After lacks Before.
	Rewritten bool
	// Commits are those of others that were taken in, newest first.
	Commits []gitops.Commit
	// Tasks has those whose worktrees have changed.
	Tasks []Updated
}

// publishedBranch is a branch that a landing has made, while the lock for landing is held.
type publishedBranch struct {
	land.Follower
	runner *Runner
	made   state.MadeBranch
	// tip is empty if the branch has been deleted.
	tip      string
	releases []func()
	// notices wait until the change that they tell of is made.
	notices []state.Message
}

func (r *Runner) openPublished(ctx context.Context, name string) (*publishedBranch, error) {
	made, err := land.FindRecord(r.Store, name)
	if err != nil {
		return nil, err
	}
	ref, err := r.Repo.FirstRef(ctx, "refs/heads/"+name)
	if err != nil {
		return nil, err
	}
	existing, err := land.FindMade(ctx, r.Reviewer, name)
	if err != nil {
		return nil, err
	}
	if made != nil && ref.ID != "" && existing == nil {
		return nil, land.RefuseReplaced(ctx, r.Repo, name)
	}
	if made == nil || len(made.Tasks) == 0 {
		return nil, state.Refuse("the branch %s is not as 'land' has left it", name).
			WithHint("put its tasks on a new one with 'git deckent land ID --branch NAME'")
	}

	branch := &publishedBranch{runner: r, made: *made, tip: ref.ID}
	branch.Reviewer = r.Reviewer
	branch.Notice = func(notice state.Message) { branch.notices = append(branch.notices, notice) }
	if err := branch.Open(ctx, *made); err != nil {
		return nil, err
	}
	_, newest, err := r.targetOf(ctx, branch.Tasks[0])
	if err != nil {
		return nil, err
	}
	branch.Merger, err = landed.Finder{Repo: r.Repo}.Merger(ctx, newest, r.homeOf(branch.Tasks[0]))
	return branch, err
}

// unchanged is the result while nothing has happened to the branch.
func (b *publishedBranch) unchanged() *BranchChange {
	return &BranchChange{Branch: b.Branch, On: b.made.On, Before: b.tip, After: b.tip}
}

// lockTasks looks at the tasks that can follow the branch, and holds them until unlockTasks.
func (b *publishedBranch) lockTasks(ctx context.Context) error {
	for i, known := range b.Tasks {
		if !b.CanFollow(known) {
			continue
		}
		task, release, err := b.runner.lockTask(ctx, known.ID)
		if err != nil {
			return err
		}
		b.releases = append(b.releases, release)
		look, err := land.LookIfMovable(ctx, b.Reviewer, task)
		if err != nil {
			return err
		}
		if err := land.CheckResolved(ctx, b.Reviewer, look); err != nil {
			return err
		}
		b.Tasks[i] = look.Task
		b.Looks = append(b.Looks, look)
	}
	return nil
}

func (b *publishedBranch) unlockTasks() {
	for _, release := range b.releases {
		release()
	}
}

// carryOut makes the tasks follow the change, and then moves the branch and gives it the record.
func (b *publishedBranch) carryOut(ctx context.Context, change *land.Change, followings []land.Following, made state.MadeBranch) (*BranchChange, error) {
	mover := land.Mover{Repo: b.Repo, Store: b.Store}
	if change.Tip != b.tip {
		if err := mover.Guard(ctx, b.Branch, b.tip, change.Tip); err != nil {
			return nil, err
		}
	}
	changed, err := b.Apply(ctx, change, followings)
	if err != nil {
		return nil, err
	}
	if err := mover.Shift(ctx, b.tip, change.Tip, b.made, made); err != nil {
		return nil, err
	}
	b.runner.Notice(b.notices...)

	result := &BranchChange{Branch: b.Branch, On: made.On, Before: b.tip, After: change.Tip, Rewritten: change.Rewritten}
	for _, task := range changed {
		task.Published.On = made.On
		result.Tasks = append(result.Tasks, Updated{Task: task, Changed: true, Conflicts: task.Lineage.Conflicted})
	}
	return result, nil
}
