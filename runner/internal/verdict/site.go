package verdict

import (
	"context"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/launch"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// site is a checkout that is ready for the checks, on this machine or in a container.
type site struct {
	shell *step.Shell
	dir   string
	// confirm, if set, is asked before a check counts as failed. Its error says that the site is at fault.
	confirm func(context.Context) error
}

func (j *Judge) runEach(ctx context.Context, at site, checks []config.Check) (Checked, error) {
	var checked Checked
	for _, check := range checks {
		result, err := j.runOne(ctx, at, check)
		if err != nil {
			return checked, err
		}
		checked.Results = append(checked.Results, result)
	}
	return checked, nil
}

func (j *Judge) runOne(ctx context.Context, at site, check config.Check) (state.CheckResult, error) {
	result := state.CheckResult{Name: check.Name, Command: check.Command}
	for try := 0; try <= j.Settings.CheckRetries && !result.Passed; try++ {
		at.shell.Emit(state.EventCheck, state.EventParams{Name: check.Name, Command: check.Command, Status: state.StepStarted})
		outcome, err := at.shell.Run(ctx, launch.Check, at.dir, check.Command, time.Duration(j.Settings.CheckTimeout))
		if err == nil && outcome.Ending != "" && at.confirm != nil {
			err = at.confirm(ctx)
		}
		if err != nil {
			return result, err
		}
		result.Passed = outcome.Ending == ""
		result.DurationMs = outcome.Took.Milliseconds()
		status := state.StepPassed
		if result.Passed {
			result.Flaky = try > 0 // and the failed try's output stays
		} else {
			status = state.StepFailed
			result.Ending = outcome.Ending
			result.Output = outcome.Output
			result.OutputFile = outcome.OutputFile
		}
		at.shell.Emit(state.EventCheck, state.EventParams{Name: check.Name, Status: status, Text: outcome.Ending})
	}
	return result, nil
}
