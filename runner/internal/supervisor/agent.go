package supervisor

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/runner/agent"
	"github.com/git-deckent/git-deckent/runner/internal/launch"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox/agenthome"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// adapterStopLimit is how long an adapter has to stop its agent in its own way.
const adapterStopLimit = 8 * time.Second

// AgentJob says in an agent's own terms which model and effort are asked for.
func AgentJob(name string, program config.Agent, model, effort string) agent.Job {
	job := agent.Job{Name: name, Command: program.Command, Model: ModelFor(program, model)}
	if effort != "normal" {
		job.Effort = effort
	}
	return job
}

// ModelFor returns the model that a program is told to use. A command is told
// none, and a tier that an agent has no model for leaves the choice to the agent.
func ModelFor(program config.Agent, asked string) string {
	isTier := slices.Contains([]string{"opus", "sonnet", "haiku"}, asked)
	if program.Protocol == "command" || program.Protocol != "claude" && isTier && program.Models[asked] == "" {
		return ""
	}
	return cmp.Or(program.Models[asked], asked)
}

func (s *supervisor) runAgent(ctx context.Context) error {
	adapter, err := Adapter(s.job.Program.Protocol)
	if err != nil {
		return err
	}
	job := AgentJob(s.job.Agent, s.job.Program, s.job.Model, s.task.Effort)
	job.Prompt = s.job.Prompt
	job.Dir = s.task.Dir()
	job.Session = s.job.Session
	job.Sandboxed = s.sandboxed()
	job.Confined = s.job.Sandbox || job.Sandboxed
	for _, run := range s.task.Runs {
		if job.Session != "" && run.Session == job.Session {
			job.Spent = job.Spent.Plus(run.Usage)
		}
	}
	s.starter = starter{
		purpose: launch.Worker, name: job.Name, dir: job.Dir, shell: s.shell,
		started: func(id proc.ID) { s.saveRun(func(run *state.Run) { run.Worker = state.Process(id) }) },
		ended:   func(exit proc.Exit) { s.changeRun(func(run *state.Run) { run.ExitCode = &exit.Code }) },
	}
	if box := s.container.Load(); box != nil {
		return s.runTurns(ctx, adapter, s.moveInto(box, job))
	}
	job.Writable = []string{filepath.Dir(s.resultFile()) + separator}
	if job.Sandboxed {
		s.guest = sandbox.Guest{Agent: agenthome.Of(s.job.Agent, s.job.Program), Worker: true}
	} else if job.Confined || s.job.Program.Protocol == "codex" { // which has a sandbox of its own
		job.Writable = s.writable()
	}
	if job.Confined && !job.Sandboxed {
		s.confinement, err = launch.Confine(slices.Concat([]string{job.Dir + separator}, job.Writable, adapter.StatePaths(job)))
		if err != nil {
			return err
		}
		defer func() { s.writes.check("delete the temporary folder", s.confinement.Release()) }()
	}
	return s.runTurns(ctx, adapter, job)
}

// runAdapter does not depend on the adapter to end a run that must end.
func runAdapter(ctx context.Context, adapter agent.Adapter, job agent.Job, host agent.Host, launcher *launch.Launcher) error {
	var err error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		err = adapter.Run(ctx, job, host)
	}()
	select {
	case <-ended:
		return err
	case <-ctx.Done():
	}
	for range 2 {
		select {
		case <-ended:
			return context.Cause(ctx)
		case <-time.After(adapterStopLimit):
			launcher.EndAll()
		}
	}
	return context.Cause(ctx)
}
