package runner

import (
	"os"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/runner/internal/supervisor"
	"github.com/git-deckent/git-deckent/runner/internal/verdict"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// foregroundJudge returns the judge for checks that run in this process, with no supervisor.
func foregroundJudge(r *Runner, task *state.Task, settings *config.Config) *verdict.Judge {
	shell := foregroundShell(r, task, settings)
	judge := verdict.NewJudge(r.Repo, r.Store, settings, shell, supervisor.ReviewersOf(settings, shell))
	judge.Program = r.options.Program
	return judge
}

// foregroundShell returns the shell for commands that run in this process, with no supervisor.
func foregroundShell(r *Runner, task *state.Task, settings *config.Config) *step.Shell {
	runID := state.NewRunID(task.ID)
	attempt := 1
	if run := task.LastRun(); run != nil {
		attempt = run.Attempt
	}
	shell := step.NewShell(r.Repo, r.Store, task, runID, attempt, os.DevNull, func(kind state.EventType, params state.EventParams) {
		if r.options.Progress != nil {
			r.options.Progress(state.Event{OccurredAt: time.Now().UTC(), RunID: runID, Type: kind, Params: params})
		}
	})
	shell.Env = append(shell.Env, step.StoreMarker(r.Store))
	if r.options.Progress == nil { // a front end that shows no progress still shows notices
		shell.Warn = r.noticeText
	}
	r.enclose(shell, task, settings)
	return shell
}
