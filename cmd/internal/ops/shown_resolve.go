package ops

import (
	"context"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// ResolveShown is [ResolveToLand] for tasks that still have the trees that were shown. It returns when the agents have ended.
func ResolveShown(ctx context.Context, c *Caller, shown []ShownTask) (*Resolved, error) {
	tasks, err := c.findShown(ctx, shown...)
	if err != nil {
		return nil, err
	}
	outcome := &LandOutcome{Doing: DoingResolve}
	err = c.withOutcome(ctx, outcome, tasks, func(c *Caller) (err error) {
		follow := func(task *state.Task) error { return c.awaitResolver(ctx, task) }
		outcome.Resolved, err = c.runner().ResolveToLand(ctx, ResolveRequest{Names: namesOf(idsOfRecords(tasks)), Follow: follow})
		if err != nil {
			return err
		}
		outcome.ResolutionFiles, err = c.filesOf(ctx, outcome.Resolved.Resolutions)
		return err
	})
	return outcome.Resolved, err
}

// awaitResolver shows an agent's run as progress until it has ended. Its requests wait in the inbox meanwhile.
func (c *Caller) awaitResolver(ctx context.Context, task *state.Task) error {
	progress := c.progressOf(DoingResolve)
	progress.add(ProgressLine{Name: "agent", Task: task.ID, Status: state.StepStarted})
	options := runner.LogOptions{Follow: true, Skip: len(task.Runs)}
	ended, err := c.runner().Logs(ctx, task.ID, options, func(state.Event) error { return nil })
	if err != nil {
		return err
	}
	status := state.StepFailed
	if ended.Passed() {
		status = state.StepPassed
	}
	progress.add(ProgressLine{Status: status})
	return nil
}

func (c *Caller) filesOf(ctx context.Context, resolutions []UnseenResolution) (files [][]FileChange, err error) {
	for _, resolution := range resolutions {
		changes, err := c.runner().Repo.Diff(ctx, resolution.From, resolution.After.Tree)
		if err != nil {
			return nil, err
		}
		files = append(files, state.OrEmpty(changes))
	}
	return files, nil
}
