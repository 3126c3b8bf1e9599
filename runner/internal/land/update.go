package land

import (
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// Updater replays a task's own work on new ground. Its caller holds the task's lock.
type Updater struct {
	*review.Reviewer
}

// Plan works out how the task would stand on the tip of its target plus its
// unlanded dependencies, or returns nil if it stands there already. It changes
// nothing; conflicts are in the result's Conflicted.
func (u Updater) Plan(ctx context.Context, look *review.Look, tip string) (*state.Standing, error) {
	ground := ground{Updater: u, tip: tip, commit: tip, added: map[state.TaskID]*state.Work{}}
	inherited, err := ground.add(ctx, look.Task.Lineage.Inherited)
	if err != nil {
		return nil, err
	}
	trees, err := u.Repo.Trees(ctx, ground.commit, look.Base)
	if err != nil {
		return nil, err
	}
	if contains, err := u.Repo.IsAncestor(ctx, tip, look.Head); err != nil ||
		contains && trees[0] == trees[1] && slices.Equal(inherited, look.Task.Lineage.Inherited) {
		return nil, err
	}
	pending, err := u.Pending(ctx, look, tip)
	if err != nil {
		return nil, err
	}
	if pending.From == look.Tree && look.Tree != trees[1] {
		return nil, nil // all has landed, and its review is to go on showing it
	}
	merged, err := u.Repo.Merge3(ctx, pending.From, ground.commit, look.Tree)
	if err != nil {
		return nil, err
	}
	after := &state.Standing{Tree: merged.Tree, Anchor: ground.commit, Inherited: inherited, Conflicted: merged.Conflicts}
	if after.Head, err = u.replayCommits(ctx, look, pending, ground.commit, trees[0]); err != nil {
		return nil, err
	}

	// What was staged stays staged, where it still applies.
	after.IndexTree = after.Head
	if look.Snapshot.Staged {
		staged, err := look.Checkout.IndexTree(ctx)
		if err != nil {
			return nil, err
		}
		if merged, err := u.Repo.Merge3(ctx, look.Head, after.Head, staged); err != nil {
			return nil, err
		} else if merged.Clean() {
			after.IndexTree = merged.Tree
		}
	}
	return after, nil
}

// replayCommits returns the task's new HEAD. Commits that do not apply one by
// one become one; if even that conflicts, their changes are left uncommitted.
func (u Updater) replayCommits(ctx context.Context, look *review.Look, pending review.Pending, head, tree string) (string, error) {
	if len(pending.Commits) == 0 {
		return head, nil
	}
	committed, err := u.Repo.Merge3(ctx, pending.CommitsFrom, tree, look.Head)
	if err != nil || !committed.Clean() || committed.Tree == tree {
		return head, err
	}
	copies, err := replay(ctx, u.Repo, pending.Commits, tree, committed.Tree)
	if len(copies) == 0 {
		copies = []gitops.NewCommit{{Tree: committed.Tree, Like: pending.Commits[0].ID}}
	}
	for _, commit := range copies {
		if err == nil {
			head, err = u.Repo.CopyCommit(ctx, commit.Like, commit.Tree, head)
		}
	}
	return head, err
}

// ground is the target with the present work of a task's dependencies on top.
type ground struct {
	Updater
	tip, commit string
	added       map[state.TaskID]*state.Work // nil for work that has landed
}

// add returns the present form of those of the works that have not landed.
func (g *ground) add(ctx context.Context, works []state.Work) (unlanded []state.Work, err error) {
	for _, work := range works {
		now, seen := g.added[work.Task]
		if !seen {
			if now, err = g.addOne(ctx, work); err != nil {
				return nil, err
			}
			g.added[work.Task] = now
		}
		if now != nil {
			unlanded = append(unlanded, *now)
		}
	}
	return unlanded, nil
}

func (g *ground) addOne(ctx context.Context, work state.Work) (*state.Work, error) {
	from, owner := work.Base, "your own uncommitted changes"
	if work.Task == "" {
		if landed, err := g.LandedOn(ctx, work, g.tip); err != nil || landed {
			return nil, err
		}
	} else {
		task, err := g.Store.Task(work.Task)
		if err != nil {
			return nil, err
		} else if task.State.Active() {
			return nil, state.Refuse("its dependency %s is still running", task.ID).WithHint("wait for it with 'git deckent wait %s'", task.ID)
		}
		look, err := g.Look(ctx, task)
		if err != nil {
			return nil, err
		}
		below, err := g.add(ctx, task.Lineage.Inherited)
		if err != nil {
			return nil, err
		}
		pending, err := g.Pending(ctx, look, g.tip)
		if err != nil || pending.From == look.Tree && len(below) == 0 {
			return nil, err
		}
		if work, err = g.Save(ctx, look); err != nil {
			return nil, err
		}
		from, owner = pending.From, "task "+string(task.ID)
	}

	merged, err := g.Repo.Merge3(ctx, from, g.commit, work.Tree)
	if err != nil {
		return nil, err
	} else if !merged.Clean() {
		refusal := state.Refuse("it is built on %s, which conflicts with the target in %s", owner, strings.Join(merged.Conflicts, ", "))
		if work.Task == "" {
			return nil, refusal.WithHint("move the work to a new task: 'git deckent new', then apply what 'git deckent review --patch' prints")
		}
		return nil, refusal.WithHint("update that one first, with 'git deckent update %s --resolve'", work.Task)
	}
	g.commit, err = g.Repo.CommitTree(ctx, merged.Tree, "Add the work of "+owner, g.commit)
	return &work, err
}
