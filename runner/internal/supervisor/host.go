package supervisor

import (
	"context"
	"fmt"
	"slices"

	"github.com/git-deckent/git-deckent/runner/agent"
	"github.com/git-deckent/git-deckent/runner/agent/command"
	"github.com/git-deckent/git-deckent/runner/internal/journal"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/state"
)

var adapters = map[string]agent.Adapter{"command": command.Adapter{}}

func (s *supervisor) runAgent(ctx context.Context) error {
	adapter, known := adapters[s.job.Program.Protocol]
	if !known {
		return fmt.Errorf("%s speaks the protocol %q, which is not supported", s.job.Agent, s.job.Program.Protocol)
	}
	return adapter.Run(ctx, agent.Job{Command: s.job.Program.Command, Prompt: s.job.Prompt, Dir: s.task.Path}, s)
}

// Emit implements [agent.Host]. A log that cannot be written stops no work.
func (s *supervisor) Emit(kind state.EventType, params state.EventParams) {
	_ = s.log.Append(kind, params)
}

// Ask implements [agent.Host]. A command worker has no way to ask.
func (s *supervisor) Ask(_ context.Context, _ state.Ask, deliver func(state.Reply) error) error {
	return deliver(state.Reply{})
}

// Start implements [agent.Host].
func (s *supervisor) Start(program agent.Program) (agent.Process, error) {
	stdout, stderr := journal.NewStream("stdout", s.Emit), journal.NewStream("stderr", s.Emit)
	spec := proc.Spec{
		Argv: program.Argv, Dir: s.task.Path, Env: slices.Concat(s.shell.Env, program.Env),
		Stdin: program.Stdin, Stdout: program.Stdout, Stderr: stderr,
	}
	if spec.Stdout == nil {
		spec.Stdout = stdout
	}
	started, err := s.shell.Family.Start(spec)
	if err != nil {
		return nil, &state.Failure{Kind: state.FailureWorker, Message: fmt.Sprintf("%s could not be started: %v", s.job.Agent, err)}
	}
	_ = s.record(func(run *state.Run) { run.Worker = state.Process(started.ID()) })

	worker := &process{started: started, done: make(chan struct{})}
	go func() {
		defer close(worker.done)
		exit := started.Wait()
		stdout.Flush()
		lastLines := stderr.Flush()
		s.note(func(run *state.Run) { run.ExitCode = &exit.Code })
		if !exit.OK() {
			worker.err = &state.Failure{Kind: state.FailureWorker, Message: fmt.Sprintf("%s failed: %s", s.job.Agent, exit), Output: lastLines}
		}
	}()
	return worker, nil
}

// process implements [agent.Process].
type process struct {
	started *proc.Process
	done    chan struct{}
	err     error
}

func (p *process) Done() <-chan struct{} { return p.done }

func (p *process) Err() error {
	<-p.done
	return p.err
}

func (p *process) Stop() { p.started.Stop(step.Grace) }
