package supervisor

import (
	"context"
	"log/slog"
	"path"
	"time"

	"github.com/git-deckent/git-deckent/runner/agent"
	"github.com/git-deckent/git-deckent/runner/internal/executor"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
	"github.com/git-deckent/git-deckent/runner/internal/redact"
	"github.com/git-deckent/git-deckent/state"
)

// catchUpTime is how long after a cut the worker's events may still be old ones.
const catchUpTime = 30 * time.Second

// WorkersResultFile is [ResultFile] as the task's worker sees it.
func WorkersResultFile(store *state.Store, task *state.Task, runID string) string {
	if task.Executor != "" {
		return executor.ResultFile
	}
	return ResultFile(store, runID)
}

// moveInto has the agent's programs start in the container, and returns the job as it looks from there.
func (s *supervisor) moveInto(box *container, job agent.Job) agent.Job {
	s.starter.shell = box.shell
	s.started = func(proc.ID) { s.saveRun(func(run *state.Run) { run.WorkerStarted = true }) }

	job.Dir = executor.Dir
	job.Writable = []string{path.Dir(executor.ResultFile) + "/"}
	job.InContainer = true
	job.Confined = true
	job.GoesOnAlone = s.job.Unattended
	return job
}

// collect brings the worktree and the result file up to date, if the worker is in a container.
func (s *supervisor) collect(ctx context.Context) {
	box := s.container.Load()
	if box == nil || ctx.Err() != nil {
		return
	}
	// Only the last collection decides anything, and closing the container reports that one's error.
	if err := box.Collect(ctx); err != nil {
		slog.Debug("the work was not collected", "error", err)
	}
}

// isCatchingUp reports whether the files may be far ahead of the events. They
// would then be the same at each event, as if the worker had edited nothing between.
func (c *container) isCatchingUp() bool {
	reconnected := c.reconnected.Load()
	return !c.Connected() || reconnected != nil && time.Since(*reconnected) < catchUpTime
}

func (s *supervisor) showWait(why string) {
	s.setActivity(state.AgentExecuting, "waiting for a container: "+redact.Text(why))
	s.logContainer("waiting: " + why)
}

func (s *supervisor) showConnection(box *container, connected bool) {
	if connected {
		box.reconnected.Store(new(time.Now()))
		s.setActivity(state.AgentCoding, "working")
		s.logContainer("connected again")
		return
	}
	s.setActivity(state.AgentExecuting, "reconnecting")
	s.logContainer("the connection was cut; reconnecting")
}

// logContainer goes round the guard, which would take the line for the worker's.
func (s *supervisor) logContainer(text string) {
	s.emit(state.EventTool, state.EventParams{Name: "container", Text: text})
}
