// Package launch starts every program that works for a task: workers, set-up,
// checks, hooks and an agent that is consulted. How and where those run is
// therefore decided in [Launcher.Start] alone.
package launch

import (
	"context"
	"io"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/git-deckent/git-deckent/internal/debuglog"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox"
)

// Grace is how long a process has between being asked to end and being made to.
const Grace = 2 * time.Second

// Purpose says why a program is started.
type Purpose string

// The purposes. Those of shell commands also name their output in a run's log.
const (
	Worker  Purpose = "worker"
	Consult Purpose = "consult" // an agent that is asked a question
	Version Purpose = "version" // an agent that is asked for its version
	Setup   Purpose = "setup"
	Check   Purpose = "check"
	Hook    Purpose = "hook" // a plugin's hook, or the notify command
)

// Request is a program to start.
type Request struct {
	Purpose Purpose
	Argv    []string
	Dir     string
	// Env and Added are the program's whole environment. A [Remote] passes on
	// only the run's own variables of Env, and all of Added.
	Env, Added []string
	// Confinement is nil for a program that may write wherever the user may.
	Confinement *Confinement
	// Guest is what the program needs if the launcher has a sandbox.
	Guest sandbox.Guest

	// A nil stream is the null device.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Launcher starts the programs of one run, and can end all that they started.
// It is safe for concurrent use.
type Launcher struct {
	// Sandbox, if it is set before the first start, holds every program.
	Sandbox *sandbox.Sandbox

	mu sync.Mutex
	// enclosed lists the programs that were started in the sandbox since the last EndAll.
	enclosed []*proc.Process

	// remote, if it is set, runs every program in place of the family.
	remote Remote
	family *proc.Family
	marker string
	watch  atomic.Pointer[func(proc.ID)]
}

// New returns a launcher. The marker is an environment entry that no other run
// has, such as "DECKENT_RUN_ID=abc". Each program gets it, and is found again by it.
func New(marker string) *Launcher {
	return &Launcher{family: proc.NewFamily(marker), marker: marker}
}

// Marker returns the entry that the launcher was made with.
func (l *Launcher) Marker() string { return l.marker }

// Watch has started called for each program from now on, until stop is.
func (l *Launcher) Watch(started func(proc.ID)) (stop func()) {
	l.watch.Store(&started)
	return func() { l.watch.Store(nil) }
}

// Start starts a program.
func (l *Launcher) Start(request Request) (Process, error) {
	if l.remote != nil {
		slog.Debug("launch in a container", "purpose", request.Purpose, "program", request.Argv[0])
		return l.startRemote(request)
	}
	spec := proc.Spec{
		Argv: request.Argv, Dir: request.Dir, Env: withoutDebugLog(append(slices.Clone(request.Env), request.Added...)),
		Stdin: request.Stdin, Stdout: request.Stdout, Stderr: request.Stderr,
	}
	if request.Confinement != nil {
		spec = request.Confinement.apply(spec)
	}
	process, err := l.start(spec, request.Guest)
	if err != nil {
		return nil, err
	}
	if started := l.watch.Load(); started != nil {
		(*started)(process.ID())
	}
	// The arguments are left out, since a prompt or a command may hold a secret.
	slog.Debug("launch", "purpose", request.Purpose, "program", request.Argv[0], "dir", request.Dir,
		"confined", request.Confinement != nil || l.Sandbox != nil, "pid", process.ID().PID)
	return process, nil
}

func (l *Launcher) start(spec proc.Spec, guest sandbox.Guest) (*proc.Process, error) {
	if l.Sandbox == nil {
		return l.family.Start(spec)
	}
	process, err := l.Sandbox.Start(l.family.Start, spec, guest)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.enclosed = append(l.enclosed, process)
	return process, nil
}

// withoutDebugLog keeps our debug lines out of what an agent or a check reads when it calls us.
func withoutDebugLog(env []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return strings.HasPrefix(entry, debuglog.Variable+"=") })
}

// Run is [Launcher.Start] for a caller that waits. If ctx ends first, Run stops the
// program and returns the context's cause. A failing program is not an error.
func (l *Launcher) Run(ctx context.Context, request Request) (proc.Exit, error) {
	if ctx.Err() != nil {
		return proc.Exit{Code: -1}, context.Cause(ctx)
	}
	process, err := l.Start(request)
	if err != nil {
		return proc.Exit{Code: -1}, err
	}
	select {
	case <-process.Done():
		return process.Wait(), nil
	case <-ctx.Done():
		process.Stop(Grace)
		return process.Wait(), context.Cause(ctx)
	}
}

// AdoptOrphans lets EndAll find even a daemon that has cleared its environment.
// It is for the one launcher of a supervisor: see [proc.Family.Adopt].
func (l *Launcher) AdoptOrphans() { l.family.Adopt() }

// EndAll ends the programs, and whatever they have left running. More can be started afterwards.
func (l *Launcher) EndAll() {
	if l.remote != nil {
		l.remote.EndAll()
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.family.End(Grace)
	for _, process := range l.enclosed {
		process.Wait() // until then its commits are still on their way out of the sandbox
	}
	l.enclosed = nil
}
