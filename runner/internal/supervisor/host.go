package supervisor

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/git-deckent/git-deckent/runner/agent"
	"github.com/git-deckent/git-deckent/runner/internal/journal"
	"github.com/git-deckent/git-deckent/runner/internal/launch"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/state"
)

// starter starts an agent's programs, as [agent.Host] asks.
type starter struct {
	purpose   launch.Purpose
	name, dir string
	shell     *step.Shell
	// stdout, if set, gets what would go to the log from a program's stdout.
	stdout io.Writer
	// confinement may be nil.
	confinement *launch.Confinement
	guest       sandbox.Guest
	started     func(proc.ID)
	ended       func(proc.Exit)
}

// Start implements [agent.Host].
func (s *starter) Start(program agent.Program) (agent.Process, error) {
	stdout := journal.NewStream("stdout", s.shell.Emit)
	stderr := journal.NewStream("stderr", s.shell.Emit)
	request := launch.Request{
		Purpose: s.purpose, Argv: program.Argv, Dir: s.dir, Env: s.shell.Env, Added: program.Env, Confinement: s.confinement, Guest: s.guest,
		Stdin: program.Stdin, Stdout: cmp.Or[io.Writer](program.Stdout, s.stdout, stdout), Stderr: stderr,
	}
	started, err := s.shell.Launcher.Start(request)
	if _, isAboutContainer := errors.AsType[*state.Failure](err); isAboutContainer {
		return nil, err
	} else if err != nil {
		return nil, &state.Failure{Kind: state.FailureWorker, Message: fmt.Sprintf("%s could not be started: %v", s.name, err)}
	}
	s.started(started.ID())

	worker := &process{started: started, done: make(chan struct{})}
	go func() {
		defer close(worker.done)
		exit := started.Wait()
		stdout.Flush()
		lastLines := stderr.Flush()
		s.ended(exit)
		if !exit.OK() {
			worker.err = &state.Failure{Kind: state.FailureWorker, Message: fmt.Sprintf("%s failed: %s", s.name, exit), Output: lastLines}
		}
	}()
	return worker, nil
}

// process implements [agent.Process].
type process struct {
	started launch.Process
	done    chan struct{}
	err     error
}

func (p *process) Done() <-chan struct{} { return p.done }

func (p *process) Err() error {
	<-p.done
	return p.err
}

func (p *process) Stop() { p.started.Stop(launch.Grace) }
