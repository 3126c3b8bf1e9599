package runner

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/land"
	"github.com/git-deckent/git-deckent/state"
)

// A landing on a branch other than the target is a round: the branch may have had earlier ones, and may be stacked on another.

// placeOnBranch works out what the branch stands on. It returns the tasks less those that stay on a branch beneath it.
func (r *Runner) placeOnBranch(ctx context.Context, tasks []*state.Task, options LandOptions, result *Landing) (*land.Place, []*state.Task, error) {
	placer := land.Placer{Reviewer: r.Reviewer, Request: options.request()}
	if pull := options.ForPull; pull != nil {
		placer.Together = pull.Together
		for _, earlier := range pull.Planned {
			if options.DryRun && earlier.planned != nil {
				placer.Planned = append(placer.Planned, *earlier.planned)
			}
		}
	}
	place, err := placer.Place(ctx, tasks)
	if err != nil {
		return nil, nil, err
	}
	result.Before = place.Tip
	result.On = place.On()

	var onTop []*state.Task
	for _, task := range tasks {
		if branch := place.BeneathWith(task.ID); branch != nil {
			result.Skipped = append(result.Skipped, KeptTask{ID: task.ID, Reason: state.Say("it stays on %s", branch.Name).String()})
		} else {
			onTop = append(onTop, task)
		}
	}
	return place, onTop, nil
}

// planSteps works out the steps that land the looks, on the target or on another branch.
func (a *landAttempt) planSteps(ctx context.Context, looks []*review.Look) (steps []land.Step, problems []land.Problem, err error) {
	if a.place == nil {
		return a.planner.Plan(ctx, looks)
	}
	hasPull := slices.ContainsFunc(a.tasks, func(task *state.Task) bool { return task.PullRequest != nil })
	a.planner.ForPull = a.forPull != nil || hasPull
	a.round, err = a.place.NextRound(ctx, looks)
	if err != nil {
		return nil, nil, err
	}
	steps, problems, err = a.round.Plan(ctx, a.planner, looks)
	a.planner.Tip = a.round.Merged
	a.builder.Tip = a.round.Start
	return steps, problems, err
}

// describeBranch adds to the result what the branch is measured from, and how a dry run would leave it.
func (a *landAttempt) describeBranch(ctx context.Context) (err error) {
	if a.place == nil {
		return nil
	}
	a.result.Base = a.round.Base
	if !a.result.DryRun || a.idle() {
		return nil
	}
	steps := a.builder.Steps
	tip, err := a.Repo.CommitTree(ctx, steps[len(steps)-1].Tree, "Trial landing", a.round.Merged)
	a.result.planned = &land.Branch{MadeBranch: *a.round.MadeAfter(steps, tip), Tip: tip}
	return err
}

// recordIdleRound notes what a round that adds no commit has found: the branch has the tasks as they are now,
// and may no longer be stacked. If this is interrupted, the next round does it again.
func (a *landAttempt) recordIdleRound() error {
	if a.place == nil || a.place.Made == nil || a.result.DryRun {
		return nil
	}
	for _, step := range a.builder.Steps {
		if published := a.round.Published(step); published != nil {
			if _, err := a.Store.EditTask(step.Look.Task.ID, func(t *state.Task) { t.Published = published }); err != nil {
				return err
			}
		}
	}
	made := *a.place.Made
	made.On = a.place.On()
	return land.RecordBranch(a.Store, made.Name, &made)
}
