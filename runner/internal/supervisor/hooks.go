package supervisor

import (
	"context"

	"github.com/git-deckent/git-deckent/runner/internal/hook"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/runner/internal/verdict"
	"github.com/git-deckent/git-deckent/runner/plugin"
	"github.com/git-deckent/git-deckent/state"
)

// beforeTask comes before a task's first run only, so that resuming never repeats it.
func (s *supervisor) beforeTask(ctx context.Context) {
	if s.job.RunsBefore == 0 {
		s.runHooks(ctx, plugin.BeforeTask, func(*state.Task) {})
	}
}

// afterTask shows the task as it is about to be recorded. It comes first so that
// whoever sees the run ended also finds the hooks done, and their warnings.
func (s *supervisor) afterTask(ctx context.Context, judgement verdict.Judgement) {
	run := s.changeRun(func(run *state.Run) { run.Verdict = judgement.Verdict })
	if s.pauses(run.Failure) {
		return
	}
	if ctx.Err() != nil {
		ctx = context.WithoutCancel(ctx) // a cancelled task may have something to tear down
	}
	s.runHooks(ctx, plugin.AfterTask, func(t *state.Task) {
		t.State = stateAfter(run.Failure, t)
		t.Activity = ""
		*t.LastRun() = run
		if run.Failure != nil {
			t.Problem = run.Failure.Message
		}
		judgement.Record(t)
		t.Normalize()
	})
}

func (s *supervisor) runHooks(ctx context.Context, name plugin.Hook, adjust func(*state.Task)) {
	hook.Call{
		Hook: name, Settings: s.job.Settings, Store: s.store, Emit: s.Emit, Warn: s.warn,
		Env: append(step.Environ(s.task), step.Marker(s.job.RunID), "DECKENT_TASK_DIR="+s.task.Dir()),
		Input: func() (any, error) {
			task, err := s.store.Task(s.task.ID)
			if err == nil {
				adjust(task)
			}
			return map[string]*state.Task{"task": task}, err
		},
	}.Run(ctx)
}
