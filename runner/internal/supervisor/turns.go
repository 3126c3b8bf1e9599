package supervisor

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/git-deckent/git-deckent/runner/agent"
	"github.com/git-deckent/git-deckent/runner/internal/replies"
	"github.com/git-deckent/git-deckent/runner/internal/verdict"
	"github.com/git-deckent/git-deckent/state"
)

// workAndJudge goes back to work for a reply that came while the checks ran, so that the verdict is about its result.
func (s *supervisor) workAndJudge(ctx context.Context) verdict.Judgement {
	for {
		judgement := s.judge(ctx, s.work(ctx))
		if ctx.Err() != nil || s.currentRun().Failure != nil {
			return judgement
		}
		waiting, err := replies.Close(s.store, s.task.ID, true)
		if err == nil && waiting > 0 {
			err = s.reopen()
		}
		s.writes.check("look for replies", err)
		if err != nil || waiting == 0 {
			return judgement
		}
	}
}

// reopen undoes what judging did to the run. The worker's report stands until it writes another.
func (s *supervisor) reopen() error {
	s.task.Prepared = true
	report, err := json.Marshal(s.currentRun().Report)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(s.resultFile()), 0o700)
	}
	if err != nil {
		return err
	}
	folder, err := os.OpenRoot(filepath.Dir(s.resultFile()))
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := Post(folder, filepath.Base(s.resultFile()), json.RawMessage(report)); err != nil {
		return err
	}
	s.changeRun(func(run *state.Run) { run.EndedAt = time.Time{} })
	return nil
}

func (s *supervisor) currentRun() state.Run { return s.changeRun(func(*state.Run) {}) }

// runTurns runs the agent on its prompt, and then again for as long as replies wait.
func (s *supervisor) runTurns(ctx context.Context, adapter agent.Adapter, first agent.Job) error {
	// A run that has been judged once has had its prompt.
	for prompted := s.currentRun().Tree != ""; ; prompted = true {
		waiting, err := replies.Waiting(s.store, s.task)
		if err != nil {
			return err
		}
		run := s.currentRun()
		job := first
		switch {
		case !prompted && s.job.RunsBefore == 0:
			waiting = nil
		case !prompted: // what an earlier run left goes with the prompt
			job.Prompt = joinPrompts(first.Prompt, waiting)
		case len(waiting) == 0:
			return nil
		case run.Session == "" && s.job.Program.Protocol != "command":
			job.Prompt = joinPrompts(first.Prompt, waiting) + s.reportReminder() // the agent remembers nothing
		default:
			job.Prompt = strings.Join(waiting, "\n\n") + s.reportReminder()
			job.Session = run.Session
			job.Spent = first.Spent.Plus(run.Usage)
		}
		if prompted {
			s.occasion = state.AfterReply
		}
		if err := s.runTurn(ctx, adapter, job, waiting); err != nil || ctx.Err() != nil {
			return err
		}
	}
}

func joinPrompts(prompt string, waiting []string) string {
	if len(waiting) == 0 {
		return prompt
	}
	return prompt + "\n\nWhile this task was running, the user also said:\n\n" + strings.Join(waiting, "\n\n")
}

// runTurn keeps the replies in the queue until the agent has shown that it heard them.
func (s *supervisor) runTurn(ctx context.Context, adapter agent.Adapter, job agent.Job, carried []string) error {
	for _, text := range carried {
		s.logReply(text)
	}
	host := &turn{Host: s, earlier: s.currentRun().Usage}
	s.lastSaid.Begin(s.job.Program.Protocol == "command" && len(s.task.Command) == 0)
	err := runAdapter(ctx, adapter, job, host, s.starter.shell.Launcher)
	s.collect(ctx) // for the turn's result file
	s.keepTurn(err != nil || ctx.Err() != nil)
	if box := s.container.Load(); box != nil && box.Err() != nil {
		return box.Err() // what the agent has heard may be lost with it
	}
	if len(carried) > 0 && (err == nil && ctx.Err() == nil || host.acted.Load()) {
		if dropErr := replies.Heard(s.store, s.task.ID, len(carried)); err == nil {
			return dropErr
		}
	}
	return err
}

func (s *supervisor) logReply(text string) {
	s.Emit(state.EventTool, state.EventParams{Name: "reply", By: "user", Text: text})
}

// requeueReply keeps the reply that started a run for the next one, if no worker
// was started to hear it, or the conversation that has it may be lost with its container.
func requeueReply(store *state.Store, task *state.Task, run state.Run) error {
	lostThere := run.Executor != "" && run.Failure != nil && run.Failure.Kind == state.FailureLost
	if run.HadWorker() && !lostThere {
		return nil
	}
	job, err := store.Job(run.ID)
	if err != nil || job.Reply == "" {
		return err
	}
	_, err = replies.Add(store, task, job.Reply)
	return err
}

// turn is the host of one turn. An adapter counts from nothing each time, so this adds what the run had used before.
type turn struct {
	agent.Host
	earlier state.Usage
	acted   atomic.Bool
}

// Emit implements [agent.Host].
func (t *turn) Emit(kind state.EventType, params state.EventParams) {
	switch kind {
	case state.EventUsage:
		if params.Usage != nil {
			params.Usage = new(t.earlier.Plus(*params.Usage))
		}
	case state.EventCommand, state.EventFile, state.EventTool:
		t.acted.Store(true)
	}
	t.Host.Emit(kind, params)
}
