package runner

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/land"
	"github.com/git-deckent/git-deckent/runner/internal/resolving"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox"
	"github.com/git-deckent/git-deckent/runner/internal/verdict"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// mostResolutions ends the search for one task whose own checks keep passing while the combined ones fail.
const mostResolutions = 3

// Resolver says how [Runner.ResolveClashes] gets agents to work.
type Resolver struct {
	Settings *config.Config
	// MayRun reports whether a task may have another run.
	MayRun func(*state.Task) bool
	// Work gives a task the runs of [Runner.Fix] until it has passed or is given up. An error ends all resolving.
	Work func(context.Context, state.Clash) error
}

// Unresolved is a clash that is still there.
type Unresolved struct {
	state.Clash
	// Problem says why it was not resolved.
	Problem string `json:"problem"`
}

// ResolveClashes has the agents of passing tasks fit their work to each other's and to the target, one clash
// after another. A resolution that fails is undone, and that task takes no further part.
func (r *Runner) ResolveClashes(ctx context.Context, ids []state.TaskID, resolver Resolver) (unresolved []Unresolved, err error) {
	tries := map[state.TaskID]int{}
	var givenUp []state.TaskID
	for {
		obstacle, why, err := r.beginNext(ctx, ids, givenUp, resolver, tries)
		if err != nil || obstacle == nil {
			return unresolved, err
		}
		if why == nil {
			tries[obstacle.Task]++
			why, err = r.carryThrough(ctx, obstacle.Clash, resolver)
			if err != nil {
				return unresolved, err
			}
		}
		if why != nil {
			givenUp = append(givenUp, obstacle.Task)
			unresolved = append(unresolved, Unresolved{Clash: obstacle.Clash, Problem: why.String()})
		}
	}
}

// beginNext finds the next obstacle, and readies its task for the agent. If it cannot do that, it says why not.
func (r *Runner) beginNext(ctx context.Context, ids, givenUp []state.TaskID, resolver Resolver, tries map[state.TaskID]int) (*land.Obstacle, *state.Message, error) {
	tasks, err := r.Store.Tasks(ids)
	tasks = slices.DeleteFunc(tasks, func(task *state.Task) bool {
		byHand := task.State == state.Open && task.Verdict != state.VerdictNoGo
		return !byHand && land.WhySkipped(task) != ""
	})
	if err != nil || len(tasks) == 0 {
		return nil, nil, err
	}
	group, err := r.groupOf(ctx, tasks, false)
	if err != nil {
		return nil, nil, err
	}
	release, err := r.addJudge(group, resolver.Settings)
	if err != nil {
		return nil, nil, err
	}
	defer release()
	group.out = append(group.out, givenUp...)
	obstacle, err := group.trial.FirstObstacle(ctx, group.looks, group.out)
	if err != nil || obstacle == nil {
		return nil, nil, err
	}

	_, err = r.withTask(ctx, obstacle.Task, func(task *state.Task) (*state.Task, error) {
		switch {
		case !land.HasAgent(task):
			return nil, state.Refuse("it has no agent to ask")
		case tries[task.ID] >= mostResolutions || !resolver.MayRun(task):
			return nil, state.Refuse("it has had all of its fix runs")
		}
		return r.begin(ctx, group, task, *obstacle)
	})
	if refusal := new(state.Refusal); errors.As(err, &refusal) {
		return obstacle, &refusal.What, nil
	}
	return obstacle, nil, err
}

// begin replays a task, whose lock the caller holds, on the work with which it clashes.
func (r *Runner) begin(ctx context.Context, group *taskGroup, task *state.Task, obstacle land.Obstacle) (*state.Task, error) {
	// The checks may have run for long since the group was looked at.
	look, err := land.LookIfMovable(ctx, r.Reviewer, task)
	if err != nil {
		return nil, err
	}
	if verdict.IsEdited(task, look) || !task.Passed() {
		return nil, state.Refuse("it has changed since its verdict")
	}
	looks := slices.Clone(group.looks)
	looks[slices.IndexFunc(looks, func(old *review.Look) bool { return old.Task.ID == task.ID })] = look
	after, err := group.trial.PlanResolution(ctx, looks, group.out, obstacle, func(notice state.Message) { r.Notice(notice) })
	if err != nil {
		return nil, err
	} else if after == nil {
		return nil, state.Refuse("the other work already has all of its changes")
	}
	if sandbox.HoldsAny(r.Store, after.Inherited) {
		look.Task, err = r.Store.EditTask(task.ID, func(t *state.Task) { t.Sandboxed = true })
		if err != nil {
			return nil, err
		}
	}
	return land.Updater{Reviewer: r.Reviewer}.Apply(ctx, look, *after)
}

// carryThrough has the agent work on a resolution that has begun. If that fails, it is undone, and the result says why.
func (r *Runner) carryThrough(ctx context.Context, clash state.Clash, resolver Resolver) (*state.Message, error) {
	workErr := resolver.Work(ctx, clash)
	ctx = context.WithoutCancel(ctx)
	task, err := r.Task(ctx, clash.Task)
	if err != nil || task.Lineage.OpenResolution() == nil {
		return nil, errors.Join(workErr, err)
	}
	if workErr != nil && (task.State.Active() || task.State == state.Paused) {
		return nil, workErr // whoever goes on with the run sees to the rest
	}
	reasons := state.Say("%v", strings.Join(task.Reasons(), "; "))
	if task.AwaitsResolver() {
		reasons = state.Say("its agent was not started")
	}
	undone, err := r.UndoFailedResolution(ctx, task.ID)
	switch refusal := new(state.Refusal); {
	case errors.As(err, &refusal):
		return new(state.Say("the resolution failed, and could not be undone: %v", refusal.What)), workErr
	case !undone:
		return new(state.Say("the resolution failed, and stays since the worktree has been edited")), errors.Join(workErr, err)
	}
	return new(state.Say("the resolution failed, and was undone: %v", reasons)), workErr
}

// UndoFailedResolution puts back a task that [Runner.ResolveClashes] readied, and that has not passed since.
// It does nothing to any other task.
func (r *Runner) UndoFailedResolution(ctx context.Context, id state.TaskID) (undone bool, err error) {
	task, err := r.Task(ctx, id)
	if err != nil || task.Lineage.OpenResolution() == nil || task.State.Active() {
		return false, err
	}
	_, err = r.withTask(ctx, id, func(task *state.Task) (*state.Task, error) {
		undone, err = land.Updater{Reviewer: r.Reviewer}.UndoFailedResolution(ctx, task)
		return task, err
	})
	return undone, err
}

// errandPrompt is what the agent of a task that awaits its resolver is told.
func (r *Runner) errandPrompt(task *state.Task) (string, error) {
	open := task.Lineage.OpenResolution()
	others, err := r.Store.Tasks(open.With)
	return resolving.Errand(task, others, land.HowAgentChooses(task, open.Paths)), err
}
