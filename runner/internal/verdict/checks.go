package verdict

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/launch"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
	"github.com/git-deckent/git-deckent/worktree"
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

// pass is a check's success on one tree, as the cache keeps it.
type pass struct {
	Result   state.CheckResult `json:"result"`
	Coverage *float64          `json:"coverage"`
}

// Check runs the checks in a scratch checkout of the commit, so that they see
// the tree that would land and nothing else.
func (j *Judge) Check(ctx context.Context, subject Subject) (Checked, error) {
	checks := slices.DeleteFunc(slices.Clone(j.Settings.Checks), func(c config.Check) bool {
		return len(subject.Only) > 0 && !slices.Contains(subject.Only, c.Name)
	})
	if len(checks) == 0 {
		return Checked{Results: []state.CheckResult{}}, nil
	}
	tree, err := j.Repo.Tree(ctx, subject.Commit)
	if err != nil {
		return Checked{}, err
	}
	if checked, ok := j.cachedPasses(tree, checks); ok && !j.Fresh {
		slog.Debug("cached checks used", "tree", tree)
		return checked, nil
	}

	scratch, err := worktree.NewManager(j.Repo, j.Store).TakeScratch(ctx, subject.Root, j.Settings.MaxParallelChecks)
	if err != nil {
		return Checked{}, err
	}
	defer scratch.Release()
	checked, err := j.runAll(ctx, scratch, subject, subject.Commit, checks)
	if err != nil {
		return checked, err
	}
	if checked.Passed() && j.Settings.CoverageReport != "" {
		checked.Coverage, err = readCoverage(scratch.Dir, j.Settings.CoverageReport)
		if err != nil && len(subject.Only) == 0 {
			checked.CoverageProblem = "coverage was not measured: " + err.Error()
		}
	}
	for _, result := range checked.Results {
		remembered := pass{result, checked.Coverage}
		if !result.Passed || checked.CoverageProblem != "" {
			remembered = pass{}
		}
		j.Store.Cache(j.cacheName(tree, result.Command), remembered)
	}
	if !checked.Passed() && subject.Base != "" {
		return checked, j.markBaseFailures(ctx, scratch, subject, checks, checked.Results)
	}
	return checked, nil
}

func (j *Judge) cacheName(tree, command string) string {
	key := fmt.Sprintf("%s %q %q %q", tree, command, j.Settings.Worktree.Setup, j.Settings.CoverageReport)
	return fmt.Sprintf("checks/%x", sha256.Sum256([]byte(key)))
}

// cachedPasses answers only if every check has passed on the tree, since one check
// may need what another wrote.
func (j *Judge) cachedPasses(tree string, checks []config.Check) (Checked, bool) {
	var checked Checked
	for _, check := range checks {
		earlier := state.Cached[pass](j.Store, j.cacheName(tree, check.Command))
		if !earlier.Result.Passed {
			return Checked{}, false
		}
		earlier.Result.Name = check.Name
		earlier.Result.Cached = true
		checked.Results = append(checked.Results, earlier.Result)
		if earlier.Coverage != nil {
			checked.Coverage = earlier.Coverage
		}
	}
	return checked, j.Settings.CoverageReport == "" || checked.Coverage != nil
}

func (j *Judge) runAll(ctx context.Context, scratch *worktree.Scratch, subject Subject, commit string, checks []config.Check) (Checked, error) {
	defer j.Shell.Launcher.EndAll()
	limit := time.Duration(j.Settings.CheckTimeout)
	err := scratch.Load(ctx, commit, subject.Home, subject.Source, j.Settings, func() error {
		return j.Shell.Setup(ctx, scratch.Dir, j.Settings.Worktree.Setup, limit)
	})
	if failure := new(state.Failure); errors.As(err, &failure) && failure.Kind == state.FailureSetup {
		// A tree that cannot be set up is a fact about the work, not an accident.
		return Checked{Results: []state.CheckResult{{Name: "setup", Ending: failure.Message, Output: failure.Output}}}, nil
	} else if err != nil {
		return Checked{}, fmt.Errorf("prepare a checkout for the checks: %w", err)
	}
	if j.Settings.CoverageReport != "" {
		removeReport(scratch.Dir, j.Settings.CoverageReport)
	}

	report := j.Shell.WatchGit(ctx, step.DuringChecks)
	defer report()
	var checked Checked
	for _, check := range checks {
		result, err := j.runOne(ctx, scratch.Dir, check)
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
		}
		j.Shell.Emit(state.EventCheck, state.EventParams{Name: check.Name, Status: status, Text: outcome.Ending})
	}
	return result, nil
}

// markBaseFailures marks the failures that the base has too. It keeps quiet, so that
// the log shows the checks of one tree only.
func (j *Judge) markBaseFailures(ctx context.Context, scratch *worktree.Scratch, subject Subject, checks []config.Check, results []state.CheckResult) error {
	for len(results) == len(checks) && results[len(results)-1].Passed {
		results = results[:len(results)-1]
		checks = checks[:len(checks)-1]
	}
	tree, err := j.Repo.Tree(ctx, subject.Base)
	if err != nil {
		return err
	}
	if _, passed := j.cachedPasses(tree, checks); passed && !j.Fresh {
		slog.Debug("cached checks used", "tree", tree)
		return nil
	}

	quiet := *j
	shell := *j.Shell
	shell.Emit = func(state.EventType, state.EventParams) {}
	quiet.Shell = &shell
	onBase, err := quiet.runAll(ctx, scratch, subject, subject.Base, checks)
	if err != nil {
		return context.Cause(ctx) // short of a stop, the verdict stands without this
	}
	for i, before := range onBase.Results {
		if before.Passed {
			j.Store.Cache(j.cacheName(tree, before.Command), pass{Result: before})
		} else if i < len(results) && results[i].Name == before.Name {
			results[i].FailsOnBase = !results[i].Passed
		}
	}
	return nil
}
