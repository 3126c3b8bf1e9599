package land

import (
	"context"

	"github.com/git-deckent/git-deckent/internal/git/merge"
	"github.com/git-deckent/git-deckent/state"
)

// newBase is the target with the present work of a task's dependencies on top.
type newBase struct {
	Updater
	merger      *merge.Merger
	tip, commit string
	added       map[state.TaskID]*state.Work // nil for work that has landed
}

// add returns the present form of those of the works that have not landed.
func (b *newBase) add(ctx context.Context, works []state.Work) (unlanded []state.Work, err error) {
	for _, work := range works {
		now, seen := b.added[work.Task]
		if !seen {
			now, err = b.addOne(ctx, work)
			if err != nil {
				return nil, err
			}
			b.added[work.Task] = now
		}
		if now != nil {
			unlanded = append(unlanded, *now)
		}
	}
	return unlanded, nil
}

func (b *newBase) addOne(ctx context.Context, work state.Work) (*state.Work, error) {
	from := work.Base
	owner := "your own uncommitted changes"
	if work.Task == "" {
		if landed, err := b.LandedOn(ctx, work, b.tip); err != nil || landed {
			return nil, err
		}
	} else {
		task, err := b.Store.Task(work.Task)
		if err != nil {
			return nil, err
		} else if task.State.Active() {
			return nil, state.Refuse("its dependency %s is still running", task.ID).WithHint("wait for it with 'git deckent wait %s'", task.ID)
		}
		look, err := b.Look(ctx, task)
		if err != nil {
			return nil, err
		}
		below, err := b.add(ctx, task.Lineage.Inherited)
		if err != nil {
			return nil, err
		}
		pending, err := b.Pending(ctx, look, b.tip)
		if err != nil || pending.From == look.Tree && len(below) == 0 {
			return nil, err
		}
		work, err = b.Save(ctx, look)
		if err != nil {
			return nil, err
		}
		byRule, err := b.finder().Merge(ctx, b.merger, workOf(look), b.commit, b.tip)
		if err != nil {
			return nil, err
		}
		from = byRule.Step.From
		owner = "task " + string(task.ID)
	}

	merged, err := b.merger.Trees(ctx, from, b.commit, work.Tree)
	if err != nil {
		return nil, err
	} else if !merged.Clean() {
		refusal := state.Refuse("it is built on %s, which conflicts with the target in %s", owner, Names(merged.Paths()))
		if work.Task == "" {
			return nil, refusal.WithHint("move the work to a new task: 'git deckent new', then apply what 'git deckent review --patch' prints")
		}
		return nil, refusal.WithHint("update that one first, with 'git deckent update %s --resolve'", work.Task)
	}
	b.commit, err = b.Repo.CommitTree(ctx, merged.Tree, "Add the work of "+owner, b.commit)
	return &work, err
}
