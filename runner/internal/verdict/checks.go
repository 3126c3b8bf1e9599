package verdict

import (
	"context"
	"errors"
	"fmt"
	"slices"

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
	// Tasks are those whose work the commit has, and at least one. Their executors say where the checks run.
	Tasks []*state.Task
}

// Checked is what the checks said about a commit.
type Checked struct {
	Results         []state.CheckResult
	Coverage        *float64
	CoverageProblem string
	// Image is the one in which they ran, or empty on this machine.
	Image string
}

// addCoverage takes what came of reading the report. With only some of the checks, there need be none.
func (c *Checked) addCoverage(coverage *float64, err error, subject Subject) {
	c.Coverage = coverage
	if err != nil && len(subject.Only) == 0 {
		c.CoverageProblem = "coverage was not measured: " + err.Error()
	}
}

// Passed reports whether no check failed.
func (c Checked) Passed() bool {
	return !slices.ContainsFunc(c.Results, func(r state.CheckResult) bool { return !r.Passed })
}

// checkLocally runs the checks in a scratch checkout on this machine.
func (j *Judge) checkLocally(ctx context.Context, subject Subject, checks []config.Check) (Checked, error) {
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
		coverage, err := readCoverage(checkout.Dir, j.Settings.CoverageReport)
		checked.addCoverage(coverage, err, subject)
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
	if err := checkout.Load(ctx, commit, subject.Home, subject.Source, j.Shell); err != nil {
		return failedSetup(err)
	}
	if j.Settings.CoverageReport != "" {
		removeReport(checkout.Dir, j.Settings.CoverageReport)
	}

	report := j.Shell.WatchGit(ctx, step.DuringChecks)
	defer report()
	return j.runEach(ctx, site{shell: j.Shell, dir: checkout.Dir}, checks)
}

// failedSetup turns a set-up command's failure into a result: a tree that cannot be set up is a fact about the work, not an accident.
func failedSetup(err error) (Checked, error) {
	if failure := new(state.Failure); errors.As(err, &failure) && failure.Kind == state.FailureSetup {
		return Checked{Results: []state.CheckResult{{Name: "setup", Ending: failure.Message, Output: failure.Output}}}, nil
	}
	return Checked{}, fmt.Errorf("prepare a checkout for the checks: %w", err)
}

// markBaseFailures marks the failures that the base has too.
func (j *Judge) markBaseFailures(ctx context.Context, checkout *scratch.Checkout, subject Subject, checks []config.Check, results []state.CheckResult) error {
	checks = upToLastFailure(checks, results)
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
	markFailuresOf(onBase, results)
	return nil
}

// upToLastFailure leaves out the checks on which no failed one can depend.
func upToLastFailure(checks []config.Check, results []state.CheckResult) []config.Check {
	for len(results) == len(checks) && results[len(results)-1].Passed {
		results = results[:len(results)-1]
		checks = checks[:len(checks)-1]
	}
	return checks
}

func markFailuresOf(onBase Checked, results []state.CheckResult) {
	for i, before := range onBase.Results {
		if !before.Passed && i < len(results) && results[i].Name == before.Name {
			results[i].FailsOnBase = !results[i].Passed
		}
	}
}
