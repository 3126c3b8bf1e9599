package verdict

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"

	"github.com/git-deckent/git-deckent/runner/internal/executor"
	"github.com/git-deckent/git-deckent/runner/internal/scratch"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// mostContainers is how many containers one tree gets, if they keep being lost.
const mostContainers = 3

// checkInExecutor is [Judge.checkLocally] for the task's executor.
func (j *Judge) checkInExecutor(ctx context.Context, task *state.Task, subject Subject, checks []config.Check) (Checked, error) {
	place, err := j.placeOf(task, subject)
	if err != nil {
		return Checked{}, err
	}
	checked, err := j.checkUntilNotLost(ctx, place, subject, checks)
	if err != nil || checked.Passed() || subject.Base == "" {
		return checked, err
	}

	base := subject
	base.Commit = subject.Base
	onBase, err := j.quiet().checkUntilNotLost(ctx, place, base, upToLastFailure(checks, checked.Results))
	if err != nil {
		return checked, context.Cause(ctx) // short of a stop, the verdict stands without this
	}
	markFailuresOf(onBase, checked.Results)
	return checked, nil
}

// checkUntilNotLost starts again in a new container if one is lost, since that says nothing about the tree.
func (j *Judge) checkUntilNotLost(ctx context.Context, place executor.Place, subject Subject, checks []config.Check) (Checked, error) {
	for try := 1; ; try++ {
		checked, err := j.checkInContainer(ctx, place, subject, checks)
		switch {
		case ctx.Err() != nil:
			return Checked{}, context.Cause(ctx)
		case !isFailure(err, state.FailureLost):
			return checked, err
		case try == mostContainers:
			message := fmt.Sprintf("the checks lost %d containers in a row, so there is no verdict: %v; 'git deckent verify %s' tries again", try, err, place.Task.ID)
			return Checked{}, &state.Failure{Kind: state.FailureLost, Message: message}
		}
		j.Shell.Warn(state.Say("the checks start again in a new container: %v", err).String())
	}
}

func (j *Judge) checkInContainer(ctx context.Context, place executor.Place, subject Subject, checks []config.Check) (Checked, error) {
	container, err := scratch.OpenContainer(ctx, place, subject.Commit, j.Settings, j.Shell)
	if err != nil {
		return Checked{}, err
	}
	defer container.Release(ctx)
	// A tag can move, so only the container tells which image an earlier pass must have had.
	passes, err := j.passesIn(ctx, place, container.ImageID(), subject.Commit)
	if err != nil {
		return Checked{}, err
	}
	checked, cached := passes.all(checks)
	if !cached {
		checked, err = j.runInContainer(ctx, container, subject, checks)
		if err != nil {
			return Checked{}, err
		}
		passes.remember(checked)
	}
	checked.Image = container.Image()
	return checked, nil
}

func (j *Judge) runInContainer(ctx context.Context, container *scratch.Container, subject Subject, checks []config.Check) (Checked, error) {
	if err := container.SetUp(ctx); err != nil {
		return failedSetup(err)
	}
	report := filepath.ToSlash(j.Settings.CoverageReport)
	if report != "" {
		if err := container.Remove(ctx, report); err != nil {
			return Checked{}, err
		}
	}

	checked, err := j.runEach(ctx, site{shell: container.Shell, dir: executor.Dir, confirm: container.Confirm}, checks)
	if err != nil || !checked.Passed() || report == "" {
		return checked, err
	}
	coverage, err := coverageIn(ctx, container, report)
	checked.addCoverage(coverage, err, subject)
	if err != nil {
		return checked, container.Confirm(ctx)
	}
	return checked, nil
}

func coverageIn(ctx context.Context, container *scratch.Container, name string) (*float64, error) {
	report, err := container.ReadFile(ctx, path.Join(executor.Dir, name), int64(maxReport))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("no check wrote %s", name)
	} else if err != nil {
		return nil, err
	}
	return coverageOf(bytes.NewReader(report), name)
}
