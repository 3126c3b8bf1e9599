package supervisor

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/executor"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/state"
)

// closeLimit is how long a run that is cancelled goes on collecting. After that, its container stays for recovery.
// It is shorter than the time for which 'kill' waits.
const closeLimit = 10 * time.Second

// container is where the worker of an executor's task runs, from its set-up until its work is collected.
type container struct {
	*executor.Container
	// shell starts its programs there.
	shell *step.Shell
	// reconnected is when the link last came back, if it was ever cut.
	reconnected atomic.Pointer[time.Time]
	// reachedTeardown is true once the teardown commands have begun.
	reachedTeardown bool
}

// workInContainer is work for a task with an executor. When it returns, the worktree has
// all of the work, unless the run was cancelled or the failure [isAboutContainer].
func (s *supervisor) workInContainer(ctx context.Context) *state.Failure {
	box, err := s.openContainer(ctx)
	if ctx.Err() != nil && err != nil {
		err = context.Cause(ctx)
	}
	if err != nil {
		return step.AsFailure(err, state.FailureExecutor)
	}
	s.container.Store(box)
	failure := s.setUpAndRun(ctx, box)
	s.container.Store(nil)

	closeErr := s.closeContainer(ctx, box)
	if ctx.Err() != nil {
		if closeErr != nil {
			s.warn(closeErr.Error())
		}
		return errCancelled
	}
	if box.reachedTeardown { // all work was back by then, whatever became of the container
		return failure
	}
	// Whatever else has failed may have followed from this.
	if err := cmp.Or(closeErr, box.Err()); err != nil {
		return step.AsFailure(err, state.FailureLost)
	}
	return failure
}

// isAboutContainer reports a failure after which there is nothing to judge, since the worktree may have only a part of the work.
func isAboutContainer(failure *state.Failure) bool {
	return failure != nil && (failure.Kind == state.FailureLost || failure.Kind == state.FailureExecutor)
}

func (s *supervisor) openContainer(ctx context.Context) (*container, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	s.setActivity(state.AgentExecuting, "waiting for a container")
	box := &container{}
	place := executor.Place{
		Name: s.task.Executor, Settings: s.job.Settings.Executors[s.task.Executor],
		Repo: s.repo, Store: s.store, Program: self, Home: s.task.Home, Task: s.task,
		Warn: s.warn, Progress: s.showWait,
		Changed: func(connected bool) { s.showConnection(box, connected) },
	}
	worker := executor.Worker{Agent: s.job.Agent, Program: s.job.Program, Reports: filepath.Dir(s.resultFile())}
	box.Container, err = executor.OpenWorker(ctx, place, worker)
	if err != nil {
		return nil, err
	}
	box.shell = s.shell.In(box.Container)
	s.logContainer("running in " + box.Image())
	return box, nil
}

// setUpAndRun ends early if the container is lost.
func (s *supervisor) setUpAndRun(ctx context.Context, box *container) *state.Failure {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		select {
		case <-box.Lost():
			cancel(box.Err())
		case <-ctx.Done():
		}
	}()

	if settings := s.job.Settings; len(settings.Worktree.Setup) > 0 {
		s.setActivity(state.AgentExecuting, "setting up")
		err := box.AroundSetup(ctx, func() error {
			return box.shell.Setup(ctx, s.task.Path, settings.Worktree.Setup, time.Duration(settings.CheckTimeout))
		})
		if err != nil {
			return step.AsFailure(err, state.FailureSetup)
		}
	}
	return step.AsFailure(s.runLimited(ctx), state.FailureWorker)
}

// closeContainer waits through a cut connection for as long as nobody cancels the run.
func (s *supervisor) closeContainer(running context.Context, box *container) error {
	s.setActivity(state.AgentExecuting, "collecting the work")
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(running))
	defer cancel(nil)
	stop := context.AfterFunc(running, func() {
		time.AfterFunc(closeLimit, func() { cancel(errors.New("the run was cancelled")) })
	})
	defer stop()
	if len(s.job.Settings.WorktreeTeardown) == 0 {
		return box.Close(ctx)
	}
	err := box.CloseWith(ctx, func() { s.tearDown(ctx, box) })
	if !box.reachedTeardown {
		s.warn("no teardown ran in the container, so what set-up started outside it may still be running")
	}
	return err
}

// tearDown only warns of a failure, which says nothing about the work.
func (s *supervisor) tearDown(ctx context.Context, box *container) {
	box.reachedTeardown = true
	s.setActivity(state.AgentExecuting, "tearing down")
	settings := s.job.Settings
	if err := box.shell.Teardown(ctx, s.task.Path, settings.WorktreeTeardown, time.Duration(settings.CheckTimeout)); err != nil {
		s.warn("what set-up started outside the container may still be running: " + err.Error())
	}
}
