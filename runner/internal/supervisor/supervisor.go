// Package supervisor is the process that owns one run: it is the worker's
// parent, writes its events and heartbeat, enforces its time limit, and then
// has the result judged. It holds the task's lock for as long as it lives.
package supervisor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/prepared"
	"github.com/git-deckent/git-deckent/runner/internal/awake"
	"github.com/git-deckent/git-deckent/runner/internal/hook"
	"github.com/git-deckent/git-deckent/runner/internal/journal"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/runner/internal/verdict"
	"github.com/git-deckent/git-deckent/state"
)

// pollInterval is how soon a supervisor notices what front ends leave for it
// in the store.
const pollInterval = 50 * time.Millisecond

var errCancelled = &state.Failure{Kind: state.FailureCancelled, Message: "cancelled"}

type supervisor struct {
	repo  *gitops.Repo
	store *state.Store
	job   *state.Job
	task  *state.Task // as it was when the run began
	log   *state.EventLog
	emit  journal.Emit
	shell *step.Shell
	starter
	// container is set while the worker has one.
	container atomic.Pointer[container]
	// waiting counts the requests that wait for a human.
	waiting atomic.Int32
	// replying is held from a reply's delivery until the log has it, since the agent may ask again at once.
	replying sync.Mutex
	notifier *hook.Notifier
	writes   failedWrites
	// guard is set while the worker runs. heard notes a sign of life that it has yet to see.
	guard   atomic.Pointer[guard]
	heard   atomic.Bool
	retried retried
	// lastSaid is what the agent has said last in its turn.
	lastSaid journal.FinalMessage
	// occasion is that of the latest turn, if it is not the run's own.
	occasion state.Occasion

	mu     sync.Mutex
	run    state.Run
	beat   state.Heartbeat
	edited map[string]bool
}

// Supervise carries out the job with that run id. It calls started once the
// record says RUNNING; an error before then has changed nothing.
func Supervise(ctx context.Context, repo *gitops.Repo, store *state.Store, runID string, started func()) error {
	job, err := store.Job(runID)
	if err != nil {
		return fmt.Errorf("read the order for run %s: %w", runID, err)
	}
	lock, err := store.LockTask(job.TaskID)
	if err != nil {
		return err
	}
	defer lock.Release()

	started = sync.OnceFunc(started)
	s := &supervisor{repo: repo, store: store, job: job, retried: retried{first: job}}
	for s != nil {
		s, err = s.supervise(ctx, started)
	}
	return err
}

// supervise carries out one run. It returns the supervisor of the next, if the worker is to be tried again.
func (s *supervisor) supervise(ctx context.Context, started func()) (next *supervisor, err error) {
	job := s.job
	s.edited = map[string]bool{}
	s.log, err = s.store.OpenEvents(job.RunID)
	if err != nil {
		return nil, err
	}
	defer s.log.Close()
	s.emit = journal.Guard(s.write, s.log.Size)
	if err := s.begin(); err != nil {
		return nil, err
	}
	started()

	running, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	var watcher sync.WaitGroup
	watcher.Go(func() { s.watch(running, ctx.Done(), cancel) })
	s.notifier = hook.NewNotifier(running, job.Settings, s.task.Home, s.warn)
	s.beforeTask(running)
	judgement := s.workAndJudge(running)
	run := s.currentRun()
	if !s.waitsForBudget(run.Failure) {
		s.afterTask(running, judgement)
	}
	s.notifier.Wait()
	again := s.shouldRetry(running, run.Failure)
	cancel(nil)
	watcher.Wait()
	switch {
	case again:
		return s.retry(judgement)
	case s.waitsForBudget(run.Failure):
		_, err = closeRun(s.store, s.log, s.task, run, state.Paused, judgement)
		return nil, err
	}
	return nil, s.finish(judgement)
}

func (s *supervisor) begin() (err error) {
	job := s.job
	self, err := proc.Identify(os.Getpid())
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(s.resultFile()), 0o700); err != nil {
		return err
	}
	s.run = state.Run{
		ID: job.RunID, Attempt: job.Attempt, Agent: job.Agent, Asked: job.Model, Session: job.Session, Permissions: job.Permissions,
		Supervisor: state.Process(self), StartedAt: time.Now().UTC(),
	}
	// Two tasks must not both find the user's checkout free.
	turn, err := s.store.TryLock("begin", time.Minute)
	if err != nil {
		return err
	}
	defer turn.Release()
	s.task, err = s.store.UpdateTask(job.TaskID, func(t *state.Task) error {
		if t.Here {
			tasks, err := s.store.LiveTasks()
			if err = cmp.Or(err, t.CheckHomeFree(tasks)); err != nil {
				return err
			}
		}
		if t.State != job.From || len(t.Runs) != job.RunsBefore {
			return fmt.Errorf("task %s became %s before the run could start", t.ID, t.State)
		}
		t.State = state.Running
		t.Activity = state.AgentExecuting
		t.Problem = ""
		t.BlockedBy = nil
		s.run.Sandboxed = job.Unattended || sandbox.Holds(s.store, t)
		t.Sandboxed = s.run.Sandboxed
		s.run.Executor = t.Executor
		s.run.Image = job.Settings.Executors[t.Executor].Image
		s.run.Resolves = t.Lineage.OpenResolution() != nil
		t.Runs = append(t.Runs, s.run)
		t.Final = false
		if t.AssignedWorker == "" {
			t.AssignedWorker = t.ID.Worker()
		}
		verdict.Judgement{}.Record(t)
		return nil
	})
	if err != nil {
		return err
	}
	s.shell = step.NewShell(s.repo, s.store, s.task, job.RunID, job.Attempt, s.resultFile(), s.Emit)
	s.shell.Warn = s.warn
	s.enclose()
	if s.task.Executor == "" { // podman leaves a process behind, whose end would be the container's too
		s.shell.Launcher.AdoptOrphans()
	}
	s.beat = state.Heartbeat{WorkerID: s.task.AssignedWorker, TaskID: s.task.ID}
	s.Emit(state.EventStarted, state.EventParams{Name: job.Agent})
	if job.Reply != "" {
		s.logReply(job.Reply)
	}
	for _, text := range job.Feedback {
		s.Emit(state.EventTool, state.EventParams{Name: "feedback", Text: text})
	}
	return nil
}

// watch writes heartbeats, and cancels the run when asked to or signalled.
func (s *supervisor) watch(ctx context.Context, signalled <-chan struct{}, cancel context.CancelCauseFunc) {
	poll := time.NewTicker(pollInterval)
	heartbeats := time.NewTicker(state.HeartbeatInterval)
	defer poll.Stop()
	defer heartbeats.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-signalled:
			cancel(errCancelled)
		case <-heartbeats.C:
			s.heartbeat(func(*state.Heartbeat) {})
		case <-poll.C:
			s.relay()
			if s.store.StopRequested(s.job.RunID) {
				cancel(errCancelled)
			}
		}
	}
}

// work runs the set-up and the worker, and ends whatever they left running.
func (s *supervisor) work(ctx context.Context) *state.Failure {
	if checkout, err := s.repo.CheckoutAt(s.task.Path); err == nil && s.job.RunsBefore == 0 {
		prepared.TrustCheckout(ctx, checkout)
	}
	if s.task.Executor != "" {
		return s.workInContainer(ctx)
	}
	if settings := s.job.Settings; !s.task.Prepared && len(settings.Worktree.Setup) > 0 {
		s.setActivity(state.AgentExecuting, "setting up")
		err := s.shell.SetupTask(ctx, s.task, settings.Worktree.Setup, time.Duration(settings.CheckTimeout))
		if err == nil {
			_, err = s.store.EditTask(s.task.ID, func(t *state.Task) { t.Prepared = true })
		}
		if err != nil {
			s.shell.Launcher.EndAll()
			return step.AsFailure(err, state.FailureSetup)
		}
	}

	before := s.lookOutside(ctx)
	reportGit := s.shell.WatchGit(ctx, step.DuringRun)
	err := s.runLimited(ctx)
	s.shell.Launcher.EndAll()
	s.warnOfChanges(before, s.lookOutside(context.WithoutCancel(ctx)))
	reportGit()
	return step.AsFailure(err, state.FailureWorker)
}

// runLimited runs the worker within its time limit.
func (s *supervisor) runLimited(ctx context.Context) error {
	s.setActivity(state.AgentCoding, "working")
	ctx, stopWatching := s.untilSwitched(ctx)
	defer stopWatching()
	timedOut := &state.Failure{Kind: state.FailureTimeout, Message: fmt.Sprintf("%s timed out after %s", s.job.Agent, s.job.Timeout)}
	limited, cancel := awake.WithLimit(ctx, s.job.Timeout, timedOut, s.clockStands)
	defer cancel()
	err := s.runGuarded(limited)
	if limited.Err() != nil {
		return context.Cause(limited)
	}
	return err
}

// clockStands reports a time that is not the worker's: it waits for a human, or cannot be heard.
func (s *supervisor) clockStands() bool {
	box := s.container.Load()
	return s.waiting.Load() > 0 || box != nil && !box.Connected()
}

// changeRun changes the run as this process knows it, and returns a copy.
func (s *supervisor) changeRun(change func(*state.Run)) state.Run {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.run)
	return s.run
}

// saveRun changes the run in the task's record too.
func (s *supervisor) saveRun(change func(*state.Run)) {
	s.changeRun(change)
	_, err := s.store.EditTask(s.task.ID, func(t *state.Task) { change(t.LastRun()) })
	s.writes.check("save the run", err)
}

func (s *supervisor) setActivity(status state.AgentStatus, action string) {
	s.heartbeat(func(beat *state.Heartbeat) {
		beat.Status = status
		beat.CurrentAction = action
	})
}

func (s *supervisor) heartbeat(change func(*state.Heartbeat)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.beat)
	s.beat.Sequence++
	s.beat.Timestamp = time.Now().UTC()
	err := s.store.WriteHeartbeat(s.beat)
	s.writes.check("save the heartbeat", err)
}
