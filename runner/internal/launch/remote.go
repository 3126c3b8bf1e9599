package launch

import (
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/proc"
)

// Process is a started program, on this machine or in a [Remote]. Its methods are as those of [proc.Process].
type Process interface {
	// ID is zero for a program in a Remote, which is no process of this machine.
	ID() proc.ID
	Done() <-chan struct{}
	Wait() proc.Exit
	Stop(grace time.Duration)
}

// Remote is a container in which programs start. An error that is
// a [*state.Failure] is about the container, and says nothing of the work.
type Remote interface {
	Start(Request) (Process, error)
	// EndAll ends the programs, and whatever they have left running.
	EndAll()
	// Connected is false while the programs go on unheard.
	Connected() bool
}

// In returns a launcher for the same run, whose programs all start in remote.
func (l *Launcher) In(remote Remote) *Launcher {
	there := New(l.marker)
	there.remote = remote
	return there
}

// IsRemote reports whether the launcher came from [Launcher.In].
func (l *Launcher) IsRemote() bool { return l.remote != nil }

// IsCutOff reports whether the launcher's programs are out of reach for now.
// No time limit counts then, since they may have ended long ago.
func (l *Launcher) IsCutOff() bool { return l.remote != nil && !l.remote.Connected() }

// startRemote adds the marker, as the family does for a program on this machine.
func (l *Launcher) startRemote(request Request) (Process, error) {
	request.Env = append(withoutDebugLog(request.Env), l.marker)
	return l.remote.Start(request)
}
