package runner

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/land"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// taskGroup is tasks that are to land together, as they are now.
type taskGroup struct {
	trial land.Trial
	tasks []*state.Task
	looks []*review.Look
	// unfit has the tasks that cannot land whatever the others do. out has their ids, and those of failed tasks beneath the group.
	unfit []state.Clash
	out   []state.TaskID
}

// groupOf looks at the tasks. now is as in [land.Trial].
func (r *Runner) groupOf(ctx context.Context, tasks []*state.Task, now bool) (*taskGroup, error) {
	first := tasks[0]
	_, tip, err := r.targetOf(ctx, first)
	if err != nil {
		return nil, err
	}
	group := &taskGroup{tasks: tasks, trial: land.Trial{Reviewer: r.Reviewer, Home: r.homeOf(first), Target: first.Target, Tip: tip, Now: now}}
	group.looks, group.unfit, err = group.trial.Look(ctx, land.InOrder(tasks))
	if err != nil {
		return nil, err
	}
	group.out, err = group.trial.FailedBeneath(ctx, group.looks)
	for _, clash := range group.unfit {
		group.out = append(group.out, clash.Task)
	}
	return group, err
}

// addJudge lets the group's trial run checks, until release is called.
func (r *Runner) addJudge(group *taskGroup, settings *config.Config) (release func(), err error) {
	trial := &group.trial
	trial.Root, err = r.worktrees.Root(settings, trial.Home)
	if err != nil {
		return nil, err
	}
	first := group.tasks[0]
	number, _ := state.SprintNumber(first.SprintID)
	standIn := &state.Task{ID: state.NewTaskID(number, 0), Brief: state.Brief{Title: cmp.Or(first.SprintID, trial.Target)}, Baseline: first.Baseline}
	standIn.Port, err = r.worktrees.FreePort()
	if err != nil {
		return nil, err
	}
	held := slices.ContainsFunc(group.tasks, func(task *state.Task) bool { return sandbox.Holds(r.Store, task) })
	trial.Judge = foregroundJudge(r, heldIf(held, standIn), settings)
	trial.Scratch, err = os.MkdirTemp(r.Store.Path(""), "submodule-source-")
	return func() { _ = os.RemoveAll(trial.Scratch) }, err
}

// cacheName changes whenever the answer about the group could.
func (g *taskGroup) cacheName(settings *config.Config) string {
	key := fmt.Appendf(nil, "%s %s %q %q %q", g.trial.Target, g.trial.Tip, settings.Checks, settings.Worktree.Setup, g.out)
	for _, look := range g.looks {
		if name := look.Task.Executor; name != "" {
			key = fmt.Appendf(key, " %#v", settings.Executors[name])
		}
		key = fmt.Appendf(key, " %s %s %s %q %d", look.Task.ID, look.Base, look.Tree, look.Task.Lineage.StackedOn(), len(look.Task.Runs))
		for _, work := range look.Task.Lineage.Needed() {
			beneath, err := g.trial.Store.Task(work.Task)
			if err == nil && !slices.ContainsFunc(g.tasks, func(t *state.Task) bool { return t.ID == work.Task }) {
				key = fmt.Appendf(key, " %s", beneath.Lineage.Saved.Tree)
			}
		}
	}
	return fmt.Sprintf("together/%x", sha256.Sum256(key))
}

func (g *taskGroup) largest(ctx context.Context) (*state.Combined, error) {
	outcome, err := g.trial.Largest(ctx, g.looks, g.out)
	if err != nil {
		return nil, err
	}
	combined := &state.Combined{Fit: outcome.Fit, LeftOut: g.unfit, Target: g.trial.Target, Tip: g.trial.Tip, Checks: state.OrEmpty(outcome.Checks)}
	for _, task := range g.tasks {
		combined.Tasks = append(combined.Tasks, task.ID)
	}
	for _, obstacle := range outcome.Obstacles {
		task := g.tasks[slices.IndexFunc(g.tasks, func(t *state.Task) bool { return t.ID == obstacle.Task })]
		if last := task.LastRun(); last != nil && last.Undone && last.HadWorker() {
			obstacle.Why = state.Say("%v, and its agent failed to resolve that", obstacle.Why).String()
		}
		combined.LeftOut = append(combined.LeftOut, obstacle.Clash)
	}
	slices.Sort(combined.Fit)
	combined.Problem = combined.WhyLeftOut()
	if outcome.TargetFails != "" {
		combined.Problem = state.Say("these checks fail, as they do on %s itself: %v", combined.Target, outcome.TargetFails).String()
	}
	combined.Commit, err = g.trial.Repo.CommitTree(ctx, outcome.Tree, "The work of several tasks", g.trial.Tip)
	return combined, err
}
