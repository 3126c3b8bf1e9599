package ops

import (
	"context"
	"slices"
	"sync"

	"github.com/git-deckent/git-deckent/internal/badbytes"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// Comparison is several tasks side by side.
type Comparison struct {
	// Ranking has the best first.
	Ranking []*Contender          `json:"ranking"`
	Files   []runner.ComparedFile `json:"files"`
	Next    []Step                `json:"next"`
}

// Contender is one task, with the evidence by which it is ranked.
type Contender struct {
	*runner.Contender
	Task *Task `json:"task"`
}

// Compare ranks tasks by their evidence. One name stands for that task and its rivals.
func Compare(ctx context.Context, c *Caller, names []string) (*Comparison, error) {
	r, ids, err := c.findAll(ctx, readers, names)
	if err != nil {
		return nil, err
	}
	compared, err := r.Compare(ctx, ids...)
	if err != nil {
		return nil, err
	}
	var views []*runner.View
	for _, contender := range compared.Ranking {
		views = append(views, contender.Task)
	}
	tasks := c.describe(c.examine(ctx, views))
	comparison := &Comparison{Files: compared.Files, Next: []Step{}}
	for i, contender := range compared.Ranking {
		comparison.Ranking = append(comparison.Ranking, &Contender{Contender: contender, Task: tasks[i]})
	}
	if counts := countsOf(tasks); counts.Landed+counts.Published == 0 && !slices.ContainsFunc(views, isActive) {
		comparison.Next = tasks[slices.Index(views, candidatesAmong(views)[0])].Next
	}
	return comparison, nil
}

// SpellPaths makes the paths such that JSON can hold them, as [Review.Spelled] does.
func (c *Comparison) SpellPaths() {
	for i, file := range c.Files {
		c.Files[i].Path = badbytes.Spell(file.Path)
		for _, change := range file.Changes {
			if change != nil {
				change.Path = badbytes.Spell(change.Path)
				change.OldPath = badbytes.Spell(change.OldPath)
			}
		}
	}
	for _, contender := range c.Ranking {
		for i, path := range contender.OutOfScope {
			contender.OutOfScope[i] = badbytes.Spell(path)
		}
	}
}

// candidatesAmong follows what the user has said of some rivals: those marked ready come before all others, and closed ones after.
func candidatesAmong(views []*runner.View) []*runner.View {
	isNotReady := func(view *runner.View) bool { return view.State != state.MergeReady }
	isClosed := func(view *runner.View) bool { return view.State == state.Done || view.State == state.Cleaned }
	for _, passOver := range []func(*runner.View) bool{isNotReady, isClosed} {
		if rest := slices.DeleteFunc(slices.Clone(views), passOver); len(rest) > 0 {
			return rest
		}
	}
	return views
}

func isActive(view *runner.View) bool { return view.State.Active() }

// examineRivals marks each passing task that is not the one to land, so that every hint names the winner of [Compare].
func (c *Caller) examineRivals(ctx context.Context, findings []finding, known map[state.TaskID]*runner.View) {
	r := c.runner()
	// In a list, a task that has been retried comes with its retry.
	mayHaveRivals := func(found finding) bool { return found.Rivalry != "" || found.RetryOf != "" || len(findings) == 1 }
	if !slices.ContainsFunc(findings, mayHaveRivals) {
		return
	}
	live := sync.OnceValue(func() []*state.Task {
		tasks, _ := r.Store.LiveTasks() // without them, a hint is only less apt
		return tasks
	})
	winners := map[state.TaskID]state.TaskID{}
	for i, found := range findings {
		if !found.Verdict.Passed() || !isFitToLand(found.View) {
			continue
		}
		if _, ranked := winners[found.ID]; !ranked {
			rivals := r.Reviewer.Rivals(found.Task, live())
			winner := c.winnerOf(ctx, rivals, known)
			for _, rival := range rivals {
				winners[rival.ID] = winner
			}
		}
		winner, ranked := winners[found.ID]
		findings[i].outranked = ranked && winner != found.ID
	}
}

// winnerOf returns nothing while a rival is at work, and once one has landed or is published.
func (c *Caller) winnerOf(ctx context.Context, rivals []*state.Task, known map[state.TaskID]*runner.View) state.TaskID {
	if len(rivals) == 1 {
		return rivals[0].ID
	}
	var views []*runner.View
	for _, rival := range rivals {
		if known[rival.ID] == nil {
			known[rival.ID] = c.runner().View(ctx, rival)
		}
		if view := known[rival.ID]; isActive(view) || view.Landed || view.Published != nil {
			return ""
		}
		views = append(views, known[rival.ID])
	}
	best, _ := c.runner().Best(ctx, candidatesAmong(views)) // 'compare' will say what is wrong
	return best
}
