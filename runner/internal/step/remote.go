package step

import (
	"errors"

	"github.com/git-deckent/git-deckent/runner/internal/launch"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
	"github.com/git-deckent/git-deckent/state"
)

// In returns a shell for the same run, whose commands run in a container. Git's hooks stay on this machine.
func (s *Shell) In(remote launch.Remote) *Shell {
	there := *s
	there.local = s.Local().Launcher
	there.Launcher = there.local.In(remote)
	return &there
}

// Local undoes [Shell.In]. It returns any other shell as it is.
func (s *Shell) Local() *Shell {
	if s.local == nil {
		return s
	}
	here := *s
	here.Launcher = s.local
	here.local = nil
	return &here
}

// argvOf counts on sh in a container, whatever this machine has.
func (s *Shell) argvOf(command string) []string {
	if s.Launcher.IsRemote() {
		return []string{"sh", "-c", command}
	}
	return proc.ShellArgv(command)
}

// isAboutContainer reports an error that says that a command's container is of no more use.
func (s *Shell) isAboutContainer(err error) bool {
	var failure *state.Failure
	return s.Launcher.IsRemote() && errors.As(err, &failure)
}
