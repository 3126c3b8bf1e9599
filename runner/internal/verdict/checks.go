package verdict

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/launch"
	"github.com/git-deckent/git-deckent/runner/internal/scratch"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// Subject is a commit to check, and where to do so.
type Subject struct {
	Commit string
	// Base, if set, is checked too after a failure, to tell whose fault it is.
	Base string
	// Home and Root are as a task's. Source is the checkout to take submodules from.
	Home, Root, Source string
	// Only names the checks to run. Empty means all.
	Only []string
}

// Checked is what the checks said about a commit.
type Checked struct {
	Results         []state.CheckResult
	Coverage        *float64
	CoverageProblem string
}

// Passed reports whether no check failed.
func (c Checked) Passed() bool {
	return !slices.ContainsFunc(c.Results, func(r state.CheckResult) bool { return !r.Passed })
}

// Check runs the checks in a scratch checkout of the commit, so that they see
// the tree that would land and nothing else.
func (j *Judge) Check(ctx context.Context, subject Subject) (Checked, error) {
	checks := checksNamed(j.Settings, subject.Only)
	if len(checks) == 0 {
		return Checked{Results: []state.CheckResult{}}, nil
	}
	passes, err := j.passesOf(ctx, subject.Commit, subject.Home)
	if err != nil {
		return Checked{}, err
	}
	if checked, ok := passes.all(checks); ok {
		return checked, nil
	}

	checkout, err := j.Pool().Take(ctx, subject.Root)
	if err != nil {
		return Checked{}, err
	}
	defer checkout.Release()
	checked, err := j.runAll(ctx, checkout, subject, subject.Commit, checks)
	if err != nil {
		return checked, err
	}
	if checked.Passed() && j.Settings.CoverageReport != "" {
		checked.Coverage, err = readCoverage(checkout.Dir, j.Settings.CoverageReport)
		if err != nil && len(subject.Only) == 0 {
			checked.CoverageProblem = "coverage was not measured: " + err.Error()
		}
	}
	passes.remember(checked)
	if !checked.Passed() && subject.Base != "" {
		return checked, j.markBaseFailures(ctx, checkout, subject, checks, checked.Results)
	}
	return checked, nil
}

// checksNamed returns the checks of those names, or all if there are none.
func checksNamed(settings *config.Config, only []string) []config.Check {
	return slices.DeleteFunc(slices.Clone(settings.Checks), func(c config.Check) bool { return len(only) > 0 && !slices.Contains(only, c.Name) })
}

// isSetupFailure tells the result that stands for a failed set-up from that of a check.
func isSetupFailure(result state.CheckResult) bool { return result.Command == "" }

func (j *Judge) runAll(ctx context.Context, checkout *scratch.Checkout, subject Subject, commit string, checks []config.Check) (Checked, error) {
	defer j.Shell.Launcher.EndAll()
	err := checkout.Load(ctx, commit, subject.Home, subject.Source, j.Shell)
	if failure := new(state.Failure); errors.As(err, &failure) && failure.Kind == state.FailureSetup {
		// A tree that cannot be set up is a fact about the work, not an accident.
		return Checked{Results: []state.CheckResult{{Name: "setup", Ending: failure.Message, Output: failure.Output}}}, nil
	} else if err != nil {
		return Checked{}, fmt.Errorf("prepare a checkout for the checks: %w", err)
	}
	if j.Settings.CoverageReport != "" {
		removeReport(checkout.Dir, j.Settings.CoverageReport)
	}

	report := j.Shell.WatchGit(ctx, step.DuringChecks)
	defer report()
	var checked Checked
	for _, check := range checks {
		result, err := j.runOne(ctx, checkout.Dir, check)
		if err != nil {
			return checked, err
		}
		checked.Results = append(checked.Results, result)
	}
	return checked, nil
}

func (j *Judge) runOne(ctx context.Context, dir string, check config.Check) (state.CheckResult, error) {
	result := state.CheckResult{Name: check.Name, Command: check.Command}
	for try := 0; try <= j.Settings.CheckRetries && !result.Passed; try++ {
		j.Shell.Emit(state.EventCheck, state.EventParams{Name: check.Name, Command: check.Command, Status: state.StepStarted})
		outcome, err := j.Shell.Run(ctx, launch.Check, dir, check.Command, time.Duration(j.Settings.CheckTimeout))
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
		j.Shell.Emit(state.EventCheck, state.EventParams{Name: check.Name, Status: status, Text: outcome.Ending})
	}
	return result, nil
}

// markBaseFailures marks the failures that the base has too.
func (j *Judge) markBaseFailures(ctx context.Context, checkout *scratch.Checkout, subject Subject, checks []config.Check, results []state.CheckResult) error {
	for len(results) == len(checks) && results[len(results)-1].Passed {
		results = results[:len(results)-1]
		checks = checks[:len(checks)-1]
	}
	passes, err := j.passesOf(ctx, subject.Base, subject.Home)
	if err != nil {
		return err
	}
	if _, passed := passes.all(checks); passed {
		return nil
	}
	onBase, err := j.quiet().runAll(ctx, checkout, subject, subject.Base, checks)
	if err != nil {
		return context.Cause(ctx) // short of a stop, the verdict stands without this
	}
	passes.remember(onBase)
	for i, before := range onBase.Results {
		if !before.Passed && i < len(results) && results[i].Name == before.Name {
			results[i].FailsOnBase = !results[i].Passed
		}
	}
	return nil
}
