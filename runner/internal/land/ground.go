package land

import (
	"context"

	"github.com/git-deckent/git-deckent/internal/git/merge"
	"github.com/git-deckent/git-deckent/state"
)

// ground is the target with the present work of a task's dependencies on top.
type ground struct {
	Updater
	merger      *merge.Merger
	tip, commit string
	added       map[state.TaskID]*state.Work // nil for work that has landed
}

// add returns the present form of those of the works that have not landed.
func (g *ground) add(ctx context.Context, works []state.Work) (unlanded []state.Work, err error) {
	for _, work := range works {
		now, seen := g.added[work.Task]
		if !seen {
			now, err = g.addOne(ctx, work)
			if err != nil {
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
	from := work.Base
	owner := "your own uncommitted changes"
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
		work, err = g.Save(ctx, look)
		if err != nil {
			return nil, err
		}
		byRule, err := g.finder().Merge(ctx, g.merger, workOf(look), g.commit, g.tip)
		if err != nil {
			return nil, err
		}
		from = byRule.Step.From
		owner = "task " + string(task.ID)
	}

	merged, err := g.merger.Trees(ctx, from, g.commit, work.Tree)
	if err != nil {
		return nil, err
	} else if !merged.Clean() {
		refusal := state.Refuse("it is built on %s, which conflicts with the target in %s", owner, Names(merged.Paths()))
		if work.Task == "" {
			return nil, refusal.WithHint("move the work to a new task: 'git deckent new', then apply what 'git deckent review --patch' prints")
		}
		return nil, refusal.WithHint("update that one first, with 'git deckent update %s --resolve'", work.Task)
	}
	g.commit, err = g.Repo.CommitTree(ctx, merged.Tree, "Add the work of "+owner, g.commit)
	return &work, err
}
