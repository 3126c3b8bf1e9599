package verdict

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/judging"
	"github.com/git-deckent/git-deckent/runner/internal/lazy"
	"github.com/git-deckent/git-deckent/runner/internal/wording"
	"github.com/git-deckent/git-deckent/state"
)

// tryBaseTests checks the work's code with the base's judging files. It returns nil, and runs
// nothing, if the work leaves those alone.
func (j *Judge) tryBaseTests(ctx context.Context, work *judging.Work, subject Subject) (*state.TestEdits, error) {
	edits, err := work.Edits(ctx, checksNamed(j.Settings, subject.Only))
	if err != nil || len(edits.Paths) == 0 {
		return nil, err
	}
	j.Shell.Emit(state.EventTool, state.EventParams{Name: "checks", Text: "again, with the base's " + wording.SomeOf(edits.Paths, mostPaths)})
	check := func(tree string) (Checked, error) {
		commit, err := j.Repo.CommitTree(ctx, tree, "Work with the base's judging files", subject.Base)
		if err != nil {
			return Checked{}, err
		}
		trial := subject
		trial.Commit = commit
		trial.Base = ""
		return j.quiet().Check(ctx, trial)
	}
	var checked Checked
	for _, tree := range edits.Trees {
		if checked.Passed() && err == nil {
			checked, err = check(tree)
		}
	}
	if err == nil && slices.ContainsFunc(checked.Results, isSetupFailure) && len(edits.Trees) == 1 && edits.WithOldPackages != edits.Trees[0] {
		checked, err = check(edits.WithOldPackages)
	}
	if err == nil && len(edits.Trees) == 1 && lacksOnlyCoverage(checked) {
		checked, err = check(edits.WithNewTests)
	}
	if err != nil {
		return nil, err
	}
	return &state.TestEdits{Paths: likeliestFirst(edits.Paths, checked.Results), Passed: checked.Passed(), Checks: checked.Results}, nil
}

var (
	// coverageGate matches the ways in which test runners say that too little is covered.
	coverageGate = lazy.Compile(`(?i)coverage threshold|threshold for \w+ .*not met|does not meet .*threshold|required test coverage|less than fail-under|` +
		`below the expected minimum coverage|coverage checks have not been met`)
	failedTests = lazy.Compile(`\b[1-9]\d* (failed|failing|failures?)\b|(?m)^not ok |(?i)\bfail(ures:)? [1-9]`)
)

// lacksOnlyCoverage reports whether checks have failed, each for no other reason than that some code did not run.
func lacksOnlyCoverage(checked Checked) bool {
	return !checked.Passed() && !slices.ContainsFunc(checked.Results, func(r state.CheckResult) bool {
		return !r.Passed && (!coverageGate.MatchString(r.Output) || failedTests.MatchString(r.Output))
	})
}

// likeliestFirst puts the files that a failed check's output names before the others.
func likeliestFirst(paths []string, results []state.CheckResult) []string {
	rank := func(file string) int {
		if slices.ContainsFunc(results, func(r state.CheckResult) bool { return !r.Passed && strings.Contains(r.Output, path.Base(file)) }) {
			return 0
		}
		return 1
	}
	return slices.SortedStableFunc(slices.Values(paths), func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
}

// prove checks the base's code with the work's tests. Those tests show something only if that fails.
func (j *Judge) prove(ctx context.Context, work *judging.Work, subject Subject) (state.Proof, error) {
	tree, err := work.TestsOnBase(ctx)
	if err != nil || tree == "" {
		return "", err
	}
	j.Shell.Emit(state.EventTool, state.EventParams{Name: "checks", Text: "on the base's code, with the new tests"})
	subject.Commit, err = j.Repo.CommitTree(ctx, tree, "The base with a task's tests", subject.Base)
	if err != nil {
		return "", err
	}
	checked, err := j.quiet().Check(ctx, subject)
	switch {
	case err != nil:
		return "", err
	case checked.Passed():
		return state.ProofNothing, nil
	case slices.ContainsFunc(checked.Results, func(r state.CheckResult) bool { return !r.Passed && !r.FailsOnBase && !isSetupFailure(r) }):
		return state.ProofFails, nil
	}
	return state.ProofUnknown, nil
}

// mostPaths is how many a reason has room for.
const mostPaths = 5
